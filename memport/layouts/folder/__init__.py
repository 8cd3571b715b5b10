"""A folder of topic files, and the index whose lines point to them."""
