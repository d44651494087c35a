"""Translates a sentence chunk by chunk: by rules where some match, else in an engine's words."""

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
    """Returns the text's chunks in order, with as much as possible translated by rules.

    The list is empty if some chunk has neither a rule nor a counterpart in the engine's text.
    """
    translator = _ChunkTranslator(request, applications, engine_text)
    if whole := translator.by_rules(request.text, engine_text):
        return [whole]
    sources = chunks.opening_and_rest(request.text)
    engine_chunks = chunks.opening_and_rest(engine_text or "")
    counterparts: Sequence[str | None] = engine_chunks
    if not (engine_text and chunks.correspond(sources, engine_chunks)):
        counterparts = [None] * len(sources)
    translated = []
    for source, engine_chunk in zip(sources, counterparts, strict=True):
        if chunk := translator.by_rules(source, engine_chunk):
            translated.append(chunk)
        elif engine_chunk:
            translated.append(TranslatedChunk(source, engine_chunk))
        else:
            return []
    return translated


def applications_in(translated: Sequence[TranslatedChunk]) -> list[Application]:
    return [chunk.application for chunk in translated if chunk.application]


class _ChunkTranslator:
    """Chooses among the rules that match each chunk of one text."""

    def __init__(
        self, request: Request, applications: Applications, engine_text: str | None
    ) -> None:
        self._applications = applications
        self._engine_text = engine_text
        self._leaks = NameLeakDetector(request, engine_text or "")

    def by_rules(self, source: str, engine_chunk: str | None) -> TranslatedChunk | None:
        """Returns the chunk's translation by the best rule, or None if no rule is usable."""
        usable = self._usable_applications(source, engine_chunk)
        if not usable:
            return None
        chosen = _consensus(usable)
        engine_text = engine_chunk or self._engine_text or ""
        text = agreement.with_engine_endings(chosen.text, chosen.bindings, engine_text)
        return TranslatedChunk(source, text, chosen)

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
