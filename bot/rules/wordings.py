"""The record for an unverified translation from stored phrases or rules, with its origin."""

from typing import NamedTuple


class Wording(NamedTuple):
    """A translation of one sentence or message, before it is verified."""

    text: str
    phrase: int = 0  # the id of the stored phrase that has it; 0 if rules put it together
    user: int | None = None  # who picked that phrase; None if it was imported
    is_typed: bool = False  # a person wrote it, as opposed to taking an engine's first row
    is_excerpt: bool = False  # it is one of that phrase's several sentences
    names: tuple[str, ...] = ()  # those that it has copied from the message
