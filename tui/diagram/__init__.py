"""The diagram of a network: its layout, its edges and its units."""
