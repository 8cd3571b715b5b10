"""This package keeps one store level with its versions on other machines.

Each machine tells the versions that it knows to be live, and the ids of those that were replaced or
deleted. The state is everyone's live versions less everyone's replaced ids, in whatever order and
however often the files arrive. Start at `level.py`.
"""
