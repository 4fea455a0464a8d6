"""Experiments on Integer-Alterations: surveys, tuning, orbits, and who wins from each start."""
