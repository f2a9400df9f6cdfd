"""Correcting the mentions, chains and speakers within documents."""
