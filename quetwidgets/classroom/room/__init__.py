"""A live class. `Room` is the teacher's handle on a process of its own, which `host` runs."""
