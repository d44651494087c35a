"""Finds errors in a translation by comparing it with the message. No I/O."""
