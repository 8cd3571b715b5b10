"""A check-up is the findings of every store on this machine, each with fixes of its own.

`problems.py` gathers and orders them, `conflicts.py` pairs the two sides of each conflict, and
`fixes.py` plans what is done about one.
"""
