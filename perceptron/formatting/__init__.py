"""Labels, markers and colors that the terminal and the figures share."""
