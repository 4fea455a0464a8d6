"""Executed notebooks as a static site, whose boards can be played."""
