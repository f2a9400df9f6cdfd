"""Writing without harm: what a run may replace, and how a file appears whole."""
