"""`make bench`: memport against its peers, and `make bench ARGS=wide`: every command by size."""
