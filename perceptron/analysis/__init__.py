"""Analysis of a dataset or a run: separability, margins, the feasible region and recommended settings."""
