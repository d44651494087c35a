"""Reads the stored wording that may apply to a message: its sentences, rules and rewrites."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from bot.memory.sentences import store
from bot.memory.store import matches, phrases
from bot.records import MEMORY, RULES, Phrase, Request
from bot.rules.lookup import ApplicableRules, read_applicable
from bot.rules.store import deletions
from bot.storage.database import Connection
from bot.text import passages
from bot.text.words import words


@dataclass(frozen=True, slots=True)
class StoredWording:
    """All that the chat's own rows for one message are built from."""

    same_source: Sequence[Phrase] = ()
    sentences: Sequence[str] = ()  # the message's, as `passages.split` gives them
    # For each of them, the phrases that may hold it, newest first.
    phrases_by_sentence: Sequence[Sequence[Phrase]] = ()
    # The digests of the rules that those phrases had taught, and that a user has deleted.
    deleted_rules: Collection[int] = ()
    rules: ApplicableRules = field(default_factory=ApplicableRules)
    # By id: the phrases that may hold a sentence, and those that the rules were learned from.
    phrases: Mapping[int, Phrase] = field(default_factory=dict)

    @property
    def can_compose(self) -> bool:
        return bool(self.rules) or any(self.phrases_by_sentence)


def read(
    db: Connection, chat: int, user: int, request: Request, own_rows: Collection[str]
) -> StoredWording:
    """Returns the stored wording. `own_rows` names which of memory and rules may add rows."""
    if not store.has_phrases(db, chat, phrases.direction_key(request.pair)):
        return StoredWording()
    same_source = matches.same_source_for_user(db, chat, user, request)
    # Rules ignore case, and would translate “turkey” as they learned “Turkey”.
    is_stored_word = bool(same_source) and len(words(request.text)) == 1
    if MEMORY not in own_rows:
        same_source = []
    if RULES not in own_rows or is_stored_word:
        return StoredWording(same_source)

    sentences = passages.split(request.text, request.pair.source)
    by_sentence = [
        [
            phrase
            for phrase in store.phrases_with(db, chat, request.pair, sentence)
            if phrase.formality in ("default", request.formality)
        ]
        for sentence in sentences
    ]
    by_id = {phrase.id: phrase for holders in by_sentence for phrase in holders}
    deleted_rules = deletions.taught_by(db, chat, by_id)
    rules = read_applicable(db, chat, user, request, sentences)
    behind_rules = {each.rule.phrase for found in rules.applications.values() for each in found}
    if missing := list(behind_rules.difference(by_id)):
        by_id |= {phrase.id: phrase for phrase in phrases.get_many(db, chat, missing)}
    return StoredWording(same_source, sentences, by_sentence, deleted_rules, rules, by_id)
