"""Training: the problem definition, the loop, and runs that step forwards and backwards."""
