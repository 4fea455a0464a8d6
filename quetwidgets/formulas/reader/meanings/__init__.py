"""The functions that the grammar calls, where a formula can't say what a phrase means."""
