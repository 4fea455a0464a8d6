"""Pages: small ones that need no Python, ones that play, published notebooks, and links."""
