"""This package tells what two memories do not share. Start at `difference.py`."""
