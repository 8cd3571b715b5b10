"""This package finds a text in every store, and erases it. Start at `find.py`, then `run.py`."""
