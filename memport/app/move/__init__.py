"""A move that a person makes step by step: gather sources, correct and choose, then hand over."""
