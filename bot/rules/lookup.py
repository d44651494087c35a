"""Reads the stored rules that may apply to a message."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from bot.memory.store import matches, phrases
from bot.records import RULES, Candidate, Request
from bot.rules import feedback, options, proposals
from bot.rules import training as rules
from bot.rules.options import Mark, Options, Voice
from bot.rules.patterns import Tokens
from bot.rules.store import rewrites as stored_rewrites
from bot.rules.store import rules as stored_rules
from bot.rules.store.rewrites import Scope
from bot.rules.store.rules import digest
from bot.storage.database import Connection
from bot.text.words import normalise_spacing, words


@dataclass(frozen=True, slots=True)
class Applicable:
    options: Options
    rewrites: Mapping[str, str]
    echoes: Collection[str]  # see `feedback.echoes`

    def __bool__(self) -> bool:
        return bool(self.options or self.rewrites)

    def propose(self, request: Request, best: str | None) -> list[Candidate]:
        """Returns the rules' candidates. `best` is the text of the best engine row, if any."""
        texts = proposals.texts(request, self.options, self.rewrites, best, self.echoes)
        return [Candidate(text, RULES, rank) for rank, text in enumerate(texts, 1)]


def applicable(db: Connection, chat: int, user: int, request: Request) -> Applicable:
    """The rules that may apply to this message."""
    scope = Scope(chat, phrases.direction_key(request.pair), user, request.formality)
    found = find_options(db, scope, request.text)
    if found and _is_remembered(db, chat, request):
        found = {}
    ways = (way for ways in found.values() for way in ways)
    teachers = []
    if any(way.match.copies and way.rules[0].origin == "use" for way in ways):
        nearest = matches.nearest(db, chat, request.pair, request.text)
        teachers = phrases.get_many(
            db, chat, [match.phrase.id for match in nearest]
        )  # with their rows
    return Applicable(found, stored_rewrites.in_use(db, scope), feedback.echoes(teachers))


def outline_key(direction: str, outline: Tokens, is_word: bool) -> int:
    return digest(direction, "word" * is_word, *outline)


def find_options(db: Connection, scope: Scope, text: str) -> Options:
    if not stored_rules.exist(db, scope.chat):
        return {}
    return options.find(text, partial(_lookup, db, scope))


def _lookup(
    db: Connection, scope: Scope, outlines: Iterable[Tokens], is_word: bool
) -> dict[Tokens, list[Voice]]:
    asked = {outline_key(scope.direction, outline, is_word): outline for outline in outlines}
    return {
        asked[key]: [
            Voice(Mark(key, rule), tuple(source.split()), target, right, origin)
            for rule, source, target, right, origin in stored_rules.filed(
                db, scope.chat, key, scope.user, scope.formality, rules.VOICES
            )
        ]
        for key in stored_rules.keys_in_use(db, scope.chat, asked)
    }


def _is_remembered(db: Connection, chat: int, request: Request) -> bool:
    """Memory answers for a stored text, and decides whether a lone word's case matters."""
    same = matches.same_source(db, chat, request.pair, request.text, rules.VOICES)
    text = normalise_spacing(request.text)
    return any(normalise_spacing(phrase.source) == text or len(words(text)) == 1 for phrase in same)
