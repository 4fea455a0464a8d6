"""Saved games, autosave, and the gate that decides what may leave."""
