"""Joins the learned rules to the corpus."""

from collections.abc import Generator, Iterable, Sequence
from functools import partial
from itertools import islice

from bot.memory.store import matches, phrases
from bot.records import Phrase
from bot.rules import feedback, rewrites, templates
from bot.rules import training as rules
from bot.rules.lookup import find_options, outline_key
from bot.rules.patterns import Rule
from bot.rules.store import rewrites as stored_rewrites
from bot.rules.store import rules as stored_rules
from bot.rules.store.rewrites import Scope
from bot.rules.store.rules import Stored, digest
from bot.storage import workers
from bot.storage.database import Connection, Database

STUDIED_CHARACTERS = 1_700_000  # of one import, from its end
STUDIED_EDITS = 500
ROWS_PER_WRITE = 1_000
EDITS_PER_WRITE = 25
METHOD = rules.Method()


def learn(db: Connection, chat: int, pick: Phrase) -> None:
    """Runs in the transaction that stored the pick."""
    if len(pick.source) > templates.MAX_PHRASE:
        return
    scope = _scope(chat, pick)
    uses = []
    if feedback.rules_were_shown(pick):
        uses = [
            Stored(*mark, "", "", right, pick.user, pick.formality, pick.id, None)
            for mark, right in feedback.uses(pick, find_options(db, scope, pick.source))
        ]
    nearest = [
        other
        for other, _ in matches.nearest(db, chat, pick.pair, pick.source)
        if other.id != pick.id and rules.same_voice(pick, other)
    ]
    found = rules.from_pick(pick, nearest, METHOD)
    stored_rules.add(db, chat, uses + [_stored(scope.direction, rule, pick) for rule in found])
    _learn_edits(db, chat, [pick])


def unlearn(db: Connection, chat: int, phrase: Phrase) -> None:
    """Runs in the transaction that removed the phrase, which took its rules with it."""
    _count_edits(db, chat)


async def relearn(database: Database, chat: int, direction: str, effort: float) -> None:
    """Catches up after many phrases came or went at once."""
    characters = int(STUDIED_CHARACTERS * effort)
    new = await database.scan(stored_rules.unstudied, chat, direction, characters)
    if new:
        async with workers.stream_learning(
            partial(_study, direction, new, METHOD), len(new)
        ) as batches:
            async for rows in batches:
                await database.write_batch(stored_rules.add, chat, rows)
        picks = [phrase for phrase in new if phrase.shown][:STUDIED_EDITS][::-1]
        for start in range(0, len(picks), EDITS_PER_WRITE):
            await database.write_batch(_learn_edits, chat, picks[start : start + EDITS_PER_WRITE])
        await database.write(stored_rules.mark_studied, chat, direction, new[0].id)
    while await database.write_batch(_count_edits, chat, ROWS_PER_WRITE):
        pass


def _scope(chat: int, pick: Phrase) -> Scope:
    return Scope(chat, phrases.direction_key(pick.pair), pick.user, pick.formality)


def _stored(direction: str, rule: Rule, teacher: Phrase) -> Stored:
    source = " ".join(rule.source)
    picked = teacher.origin != "import"
    return Stored(
        outline_key(direction, rule.outline, rule.is_word),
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


def _learn_edits(db: Connection, chat: int, picks: Iterable[Phrase]) -> None:
    for pick in picks:
        if (outcomes := feedback.edits(pick)) and phrases.get(db, chat, pick.id):
            stored_rewrites.record(db, _scope(chat, pick), pick.id, outcomes)
    _count_edits(db, chat)


def _count_edits(db: Connection, chat: int, limit: int = -1) -> bool:
    """Settles the rewrites whose edits have changed, and says whether there were any."""
    changed = stored_rewrites.uncounted(db, chat, limit)
    for rewrite, old in changed:
        latest = stored_rewrites.latest_outcomes(db, rewrite, rewrites.REMEMBERED)
        stored_rewrites.settle(db, chat, rewrite, *rewrites.verdict(old, latest), len(latest))
    return bool(changed)
