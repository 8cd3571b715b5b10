"""A marked block in an instruction file, with side files for what does not fit in it."""
