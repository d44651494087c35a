"""Finds the problems in each row by comparing it with the message. No I/O."""
