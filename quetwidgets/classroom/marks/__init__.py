"""From what pupils handed in to a row of marks for each."""
