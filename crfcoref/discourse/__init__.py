"""Discourse relations: the connective if there is one, the sense, Arg2 and Arg1."""
