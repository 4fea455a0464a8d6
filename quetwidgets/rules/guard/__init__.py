"""Running a user's rule as it was when assigned, and where it can be stopped."""
