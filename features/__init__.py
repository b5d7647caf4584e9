"""Features of an essay, in groups, and their catalogue."""
