"""This lets `python -m memport` run the command."""

from memport.cli import run

run()
