"""Models, their predictions, and their evaluation metrics."""
