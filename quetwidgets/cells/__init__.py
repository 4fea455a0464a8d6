"""The cells of a published notebook, as a reader runs them in the page's worker."""
