"""From chains to the edits that `resolve` makes."""
