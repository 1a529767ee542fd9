"""Finding lesson files and validating them against a simulated run."""
