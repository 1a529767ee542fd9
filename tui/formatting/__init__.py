"""The text that the screen and the command line show about a run. Nothing here draws."""
