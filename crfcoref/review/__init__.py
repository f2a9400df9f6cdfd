"""The pages on which people correct links and chains, their server, and the file of their decisions."""
