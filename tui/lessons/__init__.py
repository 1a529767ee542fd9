"""Guided lessons: their file format, and the controller that presents one beside the live panes."""
