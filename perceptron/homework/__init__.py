"""Homework: rosters, one variant of a problem for each student, and the directory that holds them."""
