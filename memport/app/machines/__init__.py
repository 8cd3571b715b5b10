"""This package keeps memory level between machines, through a folder that something else carries.

Start at `run.py`, which finds the projects with news, and then `exchange.py`.
"""
