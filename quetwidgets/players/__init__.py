"""The computer, play in bulk, and opening a board on any kind of game."""
