"""Checks and scores that put candidate translations in order. No I/O."""
