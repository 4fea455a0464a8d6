"""Class lists, homework, marking and the in-browser site."""
