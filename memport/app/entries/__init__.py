"""This package works on single entries where they stand, in the stores of this machine.

`overview.py` reads the stores and names each entry with a key. `rewrite.py` plans a change to one.
"""
