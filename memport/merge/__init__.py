"""This package decides what becomes of each entry in one target, and keeps the ledger of that.

Start at `run.py`. `docs/architecture.md` has the order of the steps and the words that they use.
"""
