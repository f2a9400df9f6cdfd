"""The page on which people correct a linked corpus, and its server."""
