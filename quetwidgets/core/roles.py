"""What a game asks of its rules. Pages and homework folders store these words."""

TESTS = "arranging"
"""The `game` of a rule that says yes or no."""
ALTERS = "alterations"
"""The `game` of a rule that makes a number."""
