"""Correcting the entities of a linked corpus."""
