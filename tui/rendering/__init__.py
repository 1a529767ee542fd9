"""Rendering to terminal cells: styles, styled text, the cell buffer and the ASCII fallback."""
