"""Reading and writing the pieces of text that several formats share."""
