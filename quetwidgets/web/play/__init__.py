"""Games that are played in a page, by this same engine in Pyodide."""
