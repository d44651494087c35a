"""Maps Starling's language tags to an engine's own language codes."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from bot.text import languages

# An engine's codes for each tag that it spells differently, best first.
# The last is the one to use while the engine's language list is unknown.
Spellings = Mapping[str, Sequence[str]]


class LanguageCodes:
    """The codes of an engine's source languages, or of its target languages."""

    def __init__(self, spellings: Spellings, *, is_target: bool) -> None:
        self._spellings = spellings
        self._is_target = is_target
        self._listed: dict[str, str] = {}  # the engine's codes, by their lower-case form
        self.find = lru_cache(maxsize=256)(self._find)

    def restrict_to(self, codes: Iterable[str]) -> None:
        """Sets the codes that the engine lists. An empty list means that they are unknown."""
        self._listed = {code.lower(): code for code in codes}
        self.find.cache_clear()

    def _find(self, tag: str) -> str | None:
        """Returns the engine's code for the tag, or None if it lacks the language."""
        for fallback in self._fallbacks(tag):
            code = self._listed_code(fallback) if self._listed else self._guessed_code(fallback)
            if code:
                return code
        return None

    def _fallbacks(self, tag: str) -> list[str]:
        """Returns the tag and the more general tags that can replace it, best first."""
        tags = [tag, languages.variety(tag)]
        language = languages.base(tag)
        # A translation must never come back in another script than the one that was asked for.
        if not self._is_target or languages.script(tag) == languages.script(language):
            tags.append(language)
        return tags

    def _listed_code(self, tag: str) -> str | None:
        for spelling in self._spellings.get(tag, [tag]):
            if code := self._listed.get(spelling.lower()):
                return code
        return None

    def _guessed_code(self, tag: str) -> str | None:
        """Assumes that the engine has every language, but only the variants that it spells."""
        if tag in self._spellings:
            return self._spellings[tag][-1]
        return tag if tag == languages.base(tag) else None
