"""The one drawing of each position, and its painters."""
