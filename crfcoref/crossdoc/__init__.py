"""Linking entities across documents."""
