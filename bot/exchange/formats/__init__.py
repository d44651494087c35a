"""Readers and writers of corpus files. They stream, and never touch the database."""
