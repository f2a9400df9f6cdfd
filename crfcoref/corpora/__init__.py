"""The public data sets: their sources, their named parts, and readers for their own formats."""
