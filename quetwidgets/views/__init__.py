"""What a board shows, and what its intents do. Nothing here knows of Jupyter."""
