"""Saved games, pictures and offline pages."""
