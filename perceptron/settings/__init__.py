"""Training settings and their parsers."""
