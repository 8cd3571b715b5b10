"""This package makes snapshots, and lines them up in time. Start at `run.py`."""
