"""Takes a sentence's translation out of a stored phrase, with this message's numbers and names."""

from collections.abc import Collection, Sequence

import numpy as np
from cachetools import LRUCache

from bot.checks.meaning.model import MessageEmbeddings
from bot.memory.sentences import alignment
from bot.memory.store.phrases import direction_key
from bot.records import Phrase
from bot.rules import adaptation
from bot.rules.patterns import Rule
from bot.rules.store.keys import rule_digest
from bot.rules.wordings import Wording
from bot.text import passages

MAX_CACHED_PHRASES = 20_000

# The sentences of the target that translate each sentence of the source, by the phrase's id.
# A phrase never changes and its id is never reused. It holds no text.
Alignments = LRUCache[int, dict[int, range]]


class StoredSentences:
    """Looks into stored phrases for the sentences of one message."""

    def __init__(
        self, embeddings: MessageEmbeddings, alignments: Alignments, deleted_rules: Collection[int]
    ) -> None:
        self._embeddings = embeddings
        self._alignments = alignments
        self._deleted_rules = deleted_rules

    async def wording(
        self, sentence: str, phrase: Phrase, engine_text: str | None
    ) -> Wording | None:
        """Returns how the phrase translates the sentence, if it has it and that is clear."""

        def is_deleted(rule: Rule) -> bool:
            return rule_digest(direction_key(phrase.pair), rule) in self._deleted_rules

        sources = passages.split(phrase.source, phrase.pair.source)
        for index, source in enumerate(sources):
            if not adaptation.could_match(source, sentence):
                continue
            target = await self._translation(phrase, sources, index, engine_text)
            if target:
                example = source.strip(), target
                return adaptation.adapt(phrase, example, sentence, engine_text, is_deleted)
        return None

    async def _translation(
        self, phrase: Phrase, sources: Sequence[str], index: int, engine_text: str | None
    ) -> str | None:
        """Returns the part of the phrase's target that translates one sentence of its source.

        Without the meaning model, that is the part most like `engine_text`.
        """
        if len(sources) == 1:
            return phrase.target
        targets = passages.split(phrase.target, phrase.pair.target)
        aligned = await self._aligned(phrase.id, sources, targets)
        if aligned is not None:
            found = aligned.get(index)
        elif engine_text and len(sources) == len(targets):
            found = alignment.by_translation(engine_text, targets)
        else:
            found = None
        return "".join(targets[found.start : found.stop]).strip() if found else None

    async def _aligned(
        self, phrase_id: int, sources: Sequence[str], targets: Sequence[str]
    ) -> dict[int, range] | None:
        """Returns the phrase's alignment, or None if the meaning model can't give one."""
        if phrase_id in self._alignments:
            return self._alignments[phrase_id]
        embedded = await self._embeddings.embed([text.strip() for text in (*sources, *targets)])
        if embedded is None:
            return None
        vectors = np.array([each.sentence * len(each.tokens) for each in embedded])
        aligned = alignment.by_embeddings(vectors[: len(sources)], vectors[len(sources) :])
        self._alignments[phrase_id] = aligned
        return aligned
