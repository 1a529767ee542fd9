"""Grading: reading submissions, applying the rubric, and writing feedback and the gradebook."""
