"""The main screen, its layout and themes, and its background workers."""
