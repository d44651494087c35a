"""Collects a sentence's translations from stored phrases and rules, and keeps those that fit."""

from dataclasses import replace
from typing import NamedTuple

from bot.checks.checker import Checker
from bot.checks.meaning.model import MessageEmbeddings
from bot.notes import Note
from bot.records import Request
from bot.reuse import grammar, verification
from bot.reuse.lookup import StoredWording
from bot.reuse.parts import Part
from bot.reuse.stored_sentences import Alignments, StoredSentences
from bot.rules import proposals, rewrites
from bot.rules.wordings import Wording

MAX_WORDINGS_PER_PART = 3


class Choice(NamedTuple):
    """A wording that says what a part of the message says."""

    wording: Wording
    doubt: Note | None = None  # why it may still not fit here


class Chooser:
    """Finds the choices for the parts of one user's message."""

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
        self._sentences = StoredSentences(embeddings, alignments, stored.deleted_rules)

    async def choices(self, part: Part) -> list[Choice]:
        """Returns the part's choices, the preferred one first."""
        request = self._request_for(part)
        wordings = await self._from_phrases(part, request)
        found = [Choice(wording) for wording in wordings] + self._rewritten(part, request)
        if not found:
            return []
        texts = [choice.wording.text for choice in found]
        compared = [*texts, *part.engine_texts[: verification.COMPARED_ENGINES]]
        meanings = await self._embeddings.compare(compared, part.source)
        problems = Checker(request).check([*texts, *part.engine_texts], meanings)
        verified = []
        for (wording, doubt), (errors, violations) in zip(found, problems, strict=False):
            is_users_own = wording.user == self._user and not wording.is_excerpt
            objection = verification.objection(
                wording.text, request, part.engine_texts, meanings, is_users_own
            )
            if not (errors or violations or objection):
                verified.append(
                    Choice(wording, doubt or self._grammar_doubt(wording, part, request))
                )
        return verified

    async def _from_phrases(self, part: Part, request: Request) -> list[Wording]:
        """Returns the wordings from rules and stored sentences: the user's, imports, others'."""
        stored = self._stored
        engine_text = next(iter(part.engine_texts), None)
        found = [
            proposals.translate(
                request, stored.rules.applications, engine_text, stored.rules.unedited_targets
            )
        ]
        if len(part.sentences) == 1:
            for phrase in stored.phrases_by_sentence[part.sentences.start]:
                found.append(await self._sentences.wording(part.source, phrase, engine_text))
        distinct: dict[str, Wording] = {}
        for wording in sorted(filter(None, found), key=self._precedence):
            same = distinct.setdefault(wording.text, wording)
            # Tapping a row that has one's earlier edit keeps it one's own wording.
            if wording.is_typed and wording.user == same.user:
                distinct[wording.text] = same._replace(is_typed=True)
        return list(distinct.values())[:MAX_WORDINGS_PER_PART]

    def _precedence(self, wording: Wording) -> tuple[bool, bool, bool, int]:
        is_imported = wording.user is None
        return not wording.phrase, wording.user != self._user, not is_imported, -wording.phrase

    def _rewritten(self, part: Part, request: Request) -> list[Choice]:
        """Returns the best engine's text with the user's rewrites of one word, and with all."""
        replacements = self._stored.rules.replacements
        if not part.engine_texts or not replacements:
            return []
        engine_text = part.engine_texts[0]
        cautious = proposals.rewrite(engine_text, rewrites.of_one_word(replacements), request)
        full = proposals.rewrite(engine_text, replacements, request)
        found = [Choice(Wording(cautious))] if cautious != engine_text else []
        if full not in (cautious, engine_text):
            doubt = Note(
                "It repeats a change that you made in other sentences. It may not fit here."
            )
            found.append(Choice(Wording(full), doubt))
        return found

    def _grammar_doubt(self, wording: Wording, part: Part, request: Request) -> Note | None:
        phrase = self._stored.phrases.get(wording.phrase)
        word = grammar.doubtful_word(wording, phrase, request, part.engine_texts)
        if word is None:
            return None
        return Note("“{word}” may not agree with the rest of this message.", word=word)

    def _request_for(self, part: Part) -> Request:
        """Returns the request for that part alone."""
        request, source = self._request, part.source
        if source == request.text:
            return request
        return replace(
            request,
            text=source,
            terms=tuple(term for term in request.terms if term.source.lower() in source.lower()),
            verbatim=tuple(text for text in request.verbatim if text in source),
        )
