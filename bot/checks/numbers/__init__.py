"""Checks that a translation states the same numbers as the message."""
