"""Finds a message's translations in the chat's corpus, to be ranked beside the engines'."""

from collections.abc import Sequence

from bot.checks.meaning.model import MessageEmbeddings
from bot.ranking.drafts import LearnedRow
from bot.records import Candidate, Request
from bot.reuse import composition, exact_matches, verification
from bot.reuse.choices import Chooser
from bot.reuse.lookup import StoredWording
from bot.reuse.stored_sentences import Alignments


class OwnRows:
    """Gives the stored translations of one user's message, and rows composed for it."""

    def __init__(
        self,
        request: Request,
        user: int,
        stored: StoredWording,
        embeddings: MessageEmbeddings,
        alignments: Alignments,
    ) -> None:
        self._request = request
        self._user = user
        self._stored = stored
        self._embeddings = embeddings
        self._chooser = Chooser(request, user, stored, embeddings, alignments)

    async def recalled(self, candidates: Sequence[Candidate]) -> list[LearnedRow]:
        """Returns the stored translations, each marked if the engines don't bear it out."""
        rows = exact_matches.choose(self._request, self._user, self._stored.same_source, candidates)
        if not rows:
            return []
        engine_texts = [candidate.text for candidate in candidates]
        meanings = await self._embeddings.compare([*(row.text for row in rows), *engine_texts])
        return [
            row._replace(
                objection=verification.objection(
                    row.text, self._request, engine_texts, meanings, row.priority.is_own_pick
                )
            )
            for row in rows
        ]

    async def composed(
        self, recalled: Sequence[LearnedRow], engine_texts: Sequence[str]
    ) -> list[LearnedRow]:
        """Returns the composed rows, unless a recalled one leads. Takes the best text first."""
        is_answered = any(row.priority and not row.objection for row in recalled)
        if is_answered or not self._stored.can_compose:
            return []
        rows = await composition.compose(
            self._request, self._user, self._stored.sentences, engine_texts, self._chooser
        )
        return [row for row in rows if all(row.text != other.text for other in recalled)]
