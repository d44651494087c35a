"""Prints Markdown tables."""


def print_header(*headings):
    print_row(*headings)
    print("|---" * len(headings) + "|")


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)
