"""The search for best grids. It speaks in indices and bit masks, and writes no sentence."""
