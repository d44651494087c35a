"""Joins the learned rules to the corpus."""

import asyncio
from collections.abc import Collection, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from bot.corpus import phrases, recall
from bot.corpus import rewrites as stored_rewrites
from bot.corpus import rules as stored_rules
from bot.corpus.database import Database, Db
from bot.corpus.rewrites import Scope
from bot.corpus.rules import Stored, digest
from bot.learning import feedback, options, proposals, rewrites, rules, templates
from bot.learning.options import Mark, Options, Voice
from bot.learning.patterns import Rule, Tokens
from bot.records import RULES, Chat, Pair, Phrase, Request
from bot.service import apart, lexicon_parts, studying
from bot.text.words import squeeze, words

STUDIED_CHARACTERS = 1_700_000  # of one import, from its end
# An import this large has taken long enough, and can only be sampled anyway.
BULK_PAIRS, BULK_SHARE = 50_000, 0.45
STUDIED_EDITS = 500
ROWS_PER_WRITE = 1_000
EDITS_PER_WRITE = 25
METHOD = rules.Method()


@dataclass(frozen=True, slots=True)
class Applicable:
    options: Options
    rewrites: Mapping[str, str]
    echoes: Collection[str]  # see `feedback.echoes`

    def __bool__(self) -> bool:
        return bool(self.options or self.rewrites)


def gather(db: Db, chat: Chat, user: int, request: Request) -> Applicable:
    """The rules that may apply to this message."""
    scope = Scope(chat.id, phrases.direction(request.pair), user, request.formality)
    found = _options(db, scope, request.text)
    if found and _is_remembered(db, chat, request):
        found = {}
    ways = (way for ways in found.values() for way in ways)
    teachers = []
    if any(way.match.copies and way.rules[0].origin == "use" for way in ways):
        nearest = recall.nearest(db, chat.id, request.pair, request.text)
        teachers = recall.by_id(db, chat.id, [phrase.id for phrase in nearest])  # with their rows
    return Applicable(found, stored_rewrites.in_use(db, scope), feedback.echoes(teachers))


def propose(request: Request, rules: Applicable, best: str | None) -> Mapping[str, str]:
    """Candidates named `rules` and `rules#2`. `best` is the best engine row, if any."""
    texts = proposals.texts(request, rules.options, rules.rewrites, best, rules.echoes)
    return dict(zip((RULES, f"{RULES}#2"), texts, strict=False))


def learn(db: Db, chat: Chat, pick: Phrase) -> None:
    """Runs in the transaction that stored the pick."""
    if len(pick.source) > templates.MAX_PHRASE:
        return
    scope = _scope(chat, pick)
    uses = []
    if feedback.rules_were_shown(pick):
        uses = [
            Stored(*mark, "", "", right, pick.user, pick.formality, pick.id, None)
            for mark, right in feedback.uses(pick, _options(db, scope, pick.source))
        ]
    nearest = [
        other
        for other in recall.nearest(db, chat.id, pick.pair, pick.source)
        if other.id != pick.id and rules.same_voice(pick, other)
    ]
    found = rules.from_pick(pick, nearest, METHOD)
    stored_rules.add(db, chat.id, uses + [_stored(scope.direction, rule, pick) for rule in found])
    _learn_edits(db, chat, [pick])


def unlearn(db: Db, chat: Chat, phrase: Phrase) -> None:
    """Runs in the transaction that removed the phrase, which took its rules with it."""
    _count_edits(db, chat)


async def relearn(database: Database, chat: Chat, pair: Pair) -> None:
    """Catches up after many phrases came or went at once."""
    direction = phrases.direction(pair)
    bulk = await database.scan(stored_rules.more_unstudied_than, chat.id, direction, BULK_PAIRS)
    await lexicon_parts.drop_outdated(database, chat.id, direction)
    if bulk:  # one after the other, for a lower peak of memory
        await _catch_up(database, chat, direction, int(STUDIED_CHARACTERS * BULK_SHARE))
        await lexicon_parts.build_next(database, chat.id, direction, BULK_SHARE)
    else:
        await asyncio.gather(
            _catch_up(database, chat, direction, STUDIED_CHARACTERS),
            lexicon_parts.build_next(database, chat.id, direction),
        )


async def _catch_up(database: Database, chat: Chat, direction: str, characters: int) -> None:
    new = await database.scan(stored_rules.unstudied, chat.id, direction, characters)
    if new:
        async with studying.steps(partial(_study, direction, new, METHOD), len(new)) as batches:
            async for rows in batches:
                await apart.write(database, stored_rules.add, chat.id, rows)
        picks = [phrase for phrase in new if phrase.shown][:STUDIED_EDITS][::-1]
        for start in range(0, len(picks), EDITS_PER_WRITE):
            await apart.write(database, _learn_edits, chat, picks[start : start + EDITS_PER_WRITE])
        await database.write(stored_rules.mark_studied, chat.id, direction, new[0].id)
    while await apart.write(database, _count_edits, chat, ROWS_PER_WRITE):
        pass


def _scope(chat: Chat, pick: Phrase) -> Scope:
    return Scope(chat.id, phrases.direction(pick.pair), pick.user, pick.formality)


def _key(direction: str, outline: Tokens, is_word: bool) -> int:
    return digest(direction, "word" * is_word, *outline)


def _options(db: Db, scope: Scope, text: str) -> Options:
    if not stored_rules.exist(db, scope.chat):
        return {}
    return options.find(text, partial(_lookup, db, scope))


def _lookup(
    db: Db, scope: Scope, outlines: Iterable[Tokens], is_word: bool
) -> dict[Tokens, list[Voice]]:
    asked = {_key(scope.direction, outline, is_word): outline for outline in outlines}
    return {
        asked[key]: [
            Voice(Mark(key, rule), tuple(source.split()), target, right, origin)
            for rule, source, target, right, origin in stored_rules.filed(
                db, scope.chat, key, scope.user, scope.formality, rules.VOICES
            )
        ]
        for key in stored_rules.keys_in_use(db, scope.chat, asked)
    }


def _is_remembered(db: Db, chat: Chat, request: Request) -> bool:
    """Memory answers for a stored text, and decides whether a lone word's case matters."""
    same = recall.same_source(db, chat.id, request.pair, request.text, rules.VOICES)
    text = squeeze(request.text)
    return any(squeeze(phrase.source) == text or len(words(text)) == 1 for phrase in same)


def _stored(direction: str, rule: Rule, teacher: Phrase) -> Stored:
    source = " ".join(rule.source)
    picked = teacher.origin != "import"
    return Stored(
        _key(direction, rule.outline, rule.is_word),
        digest(direction, "word" * rule.is_word, source, rule.target),
        source,
        rule.target,
        True,
        teacher.user if picked else None,
        teacher.formality if picked else None,
        rule.phrase,
        rule.partner,
    )


def _study(
    direction: str, new: Sequence[Phrase], method: rules.Method
) -> Generator[list[Stored], None, None]:
    by_id = {phrase.id: phrase for phrase in new}
    found = rules.from_corpus(new, method)
    while batch := list(islice(found, ROWS_PER_WRITE)):
        yield [_stored(direction, rule, by_id[rule.phrase]) for rule in batch]


def _learn_edits(db: Db, chat: Chat, picks: Iterable[Phrase]) -> None:
    for pick in picks:
        if (outcomes := feedback.edits(pick)) and phrases.get(db, chat.id, pick.id):
            stored_rewrites.record(db, _scope(chat, pick), pick.id, outcomes)
    _count_edits(db, chat)


def _count_edits(db: Db, chat: Chat, limit: int = -1) -> bool:
    """Settles the rewrites whose edits have changed, and says whether there were any."""
    changed = stored_rewrites.uncounted(db, chat.id, limit)
    for rewrite, old in changed:
        latest = stored_rewrites.latest_outcomes(db, rewrite, rewrites.REMEMBERED)
        stored_rewrites.settle(db, chat.id, rewrite, *rewrites.verdict(old, latest), len(latest))
    return bool(changed)
