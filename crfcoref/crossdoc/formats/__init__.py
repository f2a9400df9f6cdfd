"""The files of links and reviews."""
