"""Modal screens. An action awaits `dialog.ask()`, which pushes the screen and returns its result."""
