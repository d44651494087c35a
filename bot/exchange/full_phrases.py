"""The records in which an exported file has a phrase with its contributors, or a glossary entry."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from bot.records import Pair, Phrase, Term

# How a file spells the languages of a do-not-translate word, which holds for every pair.
EVERY_PAIR = Pair("", "")


@dataclass(slots=True)
class FullPhrase(Phrase):
    """A phrase with what else an erasure would delete with it."""

    contributors: Sequence[int] = ()  # other members whose erasure deletes it
    deleted_rules: Sequence[int] = ()  # hashes of the rules from it that someone deleted

    @classmethod
    def of(
        cls, phrase: Phrase, contributors: Sequence[int], deleted_rules: Sequence[int]
    ) -> "FullPhrase":
        values = {field.name: getattr(phrase, field.name) for field in fields(Phrase)}
        return cls(**values, contributors=contributors, deleted_rules=deleted_rules)


@dataclass(slots=True)
class TermPhrase(Phrase):
    """A glossary entry in the shape of a phrase, so that a reader of phrases can read it too."""

    @classmethod
    def of(cls, pair: Pair | None, term: Term) -> "TermPhrase":
        return cls(pair or EVERY_PAIR, term.source, term.target, created=0)
