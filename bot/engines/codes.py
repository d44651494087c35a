"""From Starling's language tags to an engine's own codes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from bot.text import languages

# An engine's codes for a tag, best first. The last is the one to use without a language list.
Spellings = Mapping[str, Sequence[str]]


@dataclass
class Codes:
    """The languages on one side of an engine: its sources or its targets."""

    spellings: Spellings
    is_target: bool
    _listed: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.find = lru_cache(maxsize=256)(self._find)

    def learn(self, codes: Iterable[str]) -> None:
        self._listed = {code.lower(): code for code in codes}
        self.find.cache_clear()

    def _find(self, tag: str) -> str | None:
        base = languages.base(tag)
        tags = [tag, languages.variety(tag)]
        # A variant falls back to its language, but never to an answer in another script.
        if not self.is_target or languages.script(tag) == languages.script(base):
            tags.append(base)
        if not self._listed:
            known = (self.spellings.get(t, [t] if t == base else [None])[-1] for t in tags)
            return next(filter(None, known), None)
        wanted = (code.lower() for t in tags for code in self.spellings.get(t, [t]))
        return next(filter(None, map(self._listed.get, wanted)), None)
