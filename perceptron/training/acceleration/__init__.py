"""Optimizations of training. None of them changes a result."""
