"""This package brings back what a snapshot holds. Start at `run.py`, then `put_back.py`."""
