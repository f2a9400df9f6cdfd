"""Mentions: which phrases they are, their names, their extents and their columns."""
