"""Proofs of linear separability. HiGHS proposes a solution in float64, and exact arithmetic verifies it."""
