"""Leroy Quet's two number-theory grid games as live boards in Jupyter."""
