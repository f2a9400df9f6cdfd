"""Quotations and turns: who speaks, and whom "I" and "you" stand for."""
