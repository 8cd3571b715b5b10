"""This layout is a folder of topic files, and the index whose lines point to them."""

INDEX = "MEMORY.md"
