"""This package keeps stores level by saved routes. Start at `routes.py`, then `run.py`.

It imports nothing, so that a sync with nothing to do loads only `record.py`.
"""
