"""Labelled numeric datasets, and their preprocessing."""
