"""Plot geometry in float64, shared by the terminal and the figures. Predictions remain exact."""
