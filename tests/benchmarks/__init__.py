"""Side-by-side speed benchmarks. They are not tests; run `python -m tests.benchmarks --help`."""
