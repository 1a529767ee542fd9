"""Progress messages shared by the screen and the command line."""


def format_reading_progress(fraction: float) -> str:
    """Return the message for a table of which `fraction`, from 0 to 1, has been read."""
    return f"Reading: {fraction:.0%}" if fraction < 1 else "Preparing the rows"
