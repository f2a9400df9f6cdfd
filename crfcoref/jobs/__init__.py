"""Tagging at scale: batches, windows of a long text, workers, and resuming."""
