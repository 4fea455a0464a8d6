"""Rules: what they are, how they are run safely, and the named ones."""
