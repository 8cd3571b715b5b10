"""From sources to a plan, and the commands that are built on the same steps."""
