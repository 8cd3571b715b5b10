"""This package is what memport does, one file a job. The command line and the library call it.

Nothing here prints, asks or reads standard input. What is meant for showing is masked, and has an
`as_json`.
"""
