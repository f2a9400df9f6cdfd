"""Explicit discourse relations: the connective, its sense, Arg2 and Arg1."""
