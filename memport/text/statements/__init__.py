"""Which statements of one memory another no longer makes, however it words and arranges them.

`sentences.py` cuts a text into statements, `terms.py` finds their distinctive words, and
`comparison.py` holds the rules that tell a loss from a rewording or a correction. Start at
`losses.py`.
"""
