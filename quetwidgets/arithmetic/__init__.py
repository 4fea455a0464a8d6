"""Exact integer functions, and printing integers of any size."""
