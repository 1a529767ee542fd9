"""The quiz: questions about one training step, and hints for common wrong answers."""
