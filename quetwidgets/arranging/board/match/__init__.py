"""The board of the two-player game. Its `panel` passes each click to the class of the phase."""
