"""Fetching the manifest's corpora at their pinned commits, into the layout that training reads."""
