"""Translates a message chunk by chunk: by rules where some match, else in an engine's words."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.records import Request
from bot.rules import agreement
from bot.rules.matching import Application, Applications
from bot.rules.name_leaks import NameLeakDetector
from bot.text import chrf, chunks

MIN_WORDINGS_FOR_CONSENSUS = 3  # of two, the heavier one wins


class TranslatedChunk(NamedTuple):
    """A chunk of the message and the translation that was chosen for it."""

    source: str
    text: str
    application: Application | None = None  # None if the text is the engine's


def translate(
    request: Request, applications: Applications, engine_text: str | None
) -> list[TranslatedChunk]:
    """Returns the message's chunks in order, with as much as possible translated by rules.

    The list is empty if some chunk has neither a rule nor a counterpart in the engine's text.
    """
    translator = _ChunkTranslator(request, applications, engine_text)
    return translator.translate(request.text, engine_text, chunks.MAX_DEPTH)


def applications_in(translated: Sequence[TranslatedChunk]) -> list[Application]:
    return [chunk.application for chunk in translated if chunk.application]


class _ChunkTranslator:
    """Searches the ways to split one message for the one that rules cover best."""

    def __init__(
        self, request: Request, applications: Applications, engine_text: str | None
    ) -> None:
        self._applications = applications
        self._engine_text = engine_text
        self._leaks = NameLeakDetector(request, engine_text or "")

    def translate(self, source: str, engine_chunk: str | None, depth: int) -> list[TranslatedChunk]:
        """Returns the translation of one chunk, which it may split `depth` more times."""
        if usable := self._usable_applications(source, engine_chunk):
            chosen = _consensus(usable)
            engine_text = engine_chunk or self._engine_text or ""
            text = agreement.with_engine_endings(chosen.text, chosen.bindings, engine_text)
            return [TranslatedChunk(source, text, chosen)]

        unsplit = [TranslatedChunk(source, engine_chunk)] if engine_chunk else []
        if depth == 0:
            return unsplit
        alternatives = [unsplit]
        for split in chunks.SPLITTERS:
            sources = split(source)
            if len(sources) > 1:
                engine_chunks = split(engine_chunk) if engine_chunk else []
                alternatives.append(self._translate_all(sources, engine_chunks, depth - 1))
        return max(alternatives, key=_characters_by_rules)

    def _translate_all(
        self, sources: list[str], engine_chunks: list[str], depth: int
    ) -> list[TranslatedChunk]:
        """Returns the translations of consecutive chunks, or nothing if one of them has none."""
        counterparts: Sequence[str | None] = engine_chunks
        if not chunks.correspond(sources, engine_chunks):
            counterparts = [None] * len(sources)
        translated = []
        for source, engine_chunk in zip(sources, counterparts, strict=True):
            translation = self.translate(source, engine_chunk, depth)
            if not translation:
                return []
            translated += translation
        return translated

    def _usable_applications(self, source: str, engine_chunk: str | None) -> list[Application]:
        """Returns the chunk's applications that copy only real names, and bring in no others."""
        usable = []
        for application in self._applications.get(source, ()):
            if not self._are_names(application.bindings.names, source):
                continue
            text = self._leaks.without_leaked_salutation(application.text, source, engine_chunk)
            if not self._leaks.find(text):
                usable.append(application._replace(text=text))
        return usable

    def _are_names(self, capitalised: tuple[str, ...], source: str) -> bool:
        """Whether the engine copied these words too or, without one, they are in mid-sentence."""
        if self._engine_text is None:
            return not source.startswith(capitalised)
        return all(name in self._engine_text for name in capitalised)


def _consensus(applications: Sequence[Application]) -> Application:
    """Returns the application with the highest weighted chrF against all (minimum Bayes risk)."""
    if len(applications) < MIN_WORDINGS_FOR_CONSENSUS:
        return max(applications, key=lambda application: application.weight)
    texts = [application.text for application in applications]
    similarities = chrf.matrix(texts, texts)
    weights = [application.weight for application in applications]
    expected_chrf = (similarities * weights).sum(axis=1)
    return applications[int(expected_chrf.argmax())]


def _characters_by_rules(translated: Sequence[TranslatedChunk]) -> int:
    return sum(len(chunk.source) for chunk in translated if chunk.application)
