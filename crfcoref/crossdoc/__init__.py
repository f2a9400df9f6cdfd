"""Linking entities across documents, and reviewing the result."""
