"""Reading tables: bytes (`source`) to text, text to cells (`layout_detection`), cells to a Dataset."""
