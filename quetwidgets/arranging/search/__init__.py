"""The search for best grids. It speaks in indices and bit masks.

`optimize` is the way in. The examples here all use one 2×2 puzzle, whose numbers form a chain:
1 may touch 2, and 2 may touch 3, but 4 may touch nothing. So the best grid leaves one square empty.
"""
