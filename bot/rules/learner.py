"""Keeps a chat's stored rules and rewrites up to date as phrases are added and removed."""

from collections.abc import Generator, Iterable, Sequence
from functools import partial
from itertools import islice

from bot.memory.store import matches, phrases
from bot.records import Phrase
from bot.rules import feedback, lookup, rewrites, templates, training
from bot.rules.store import import_progress, rewrite_table, rule_table
from bot.rules.store.keys import Scope
from bot.rules.store.rule_table import RuleRow
from bot.storage import workers
from bot.storage.database import Connection, Database
from bot.text import passages

METHOD = training.Method()

# Only the end of a large import is learned from, so that it takes a few seconds at most.
MAX_IMPORT_BYTES = 1_700_000
MAX_IMPORTED_PICKS = 500  # for rewrites

# Short transactions let other chats write in between.
ROWS_PER_WRITE = 1_000
PICKS_PER_WRITE = 25


def learn(db: Connection, chat: int, pick: Phrase) -> None:
    """Stores a pick's rules and edits, and whether the rules that it was offered were right."""
    if len(pick.source) > templates.MAX_PHRASE_CHARACTERS:
        return
    scope = _scope(chat, pick)
    rows = []
    if feedback.rules_were_shown(pick):
        sentences = passages.split(pick.source, pick.pair.source)
        applications = lookup.find_applications(db, scope, [pick.source, *sentences])
        for rule_id, is_right in feedback.rule_uses(pick, applications):
            rows.append(RuleRow.for_use(rule_id, is_right, pick))
    near_matches = [match.phrase for match in matches.nearest(db, chat, pick.pair, pick.source)]
    for rule in training.from_pick(pick, near_matches, METHOD):
        rows.append(RuleRow.for_rule(rule, scope.direction, pick))
    rule_table.add(db, chat, rows)
    _learn_rewrites(db, chat, [pick])


def unlearn(db: Connection, chat: int, phrase: Phrase) -> None:
    """Recounts the rewrites. The database has deleted the phrase's rules and edits by cascade."""
    _recount_rewrites(db, chat)


async def relearn(database: Database, chat: int, direction: str, effort: float) -> None:
    """Learns from newly imported phrases, and recounts the rewrites that an erasure touched."""
    max_bytes = int(MAX_IMPORT_BYTES * effort)
    imported = await database.scan(import_progress.new_phrases, chat, direction, max_bytes)
    if imported:
        await _learn_from_import(database, chat, direction, imported)
    while await database.write_batch(_recount_rewrites, chat, ROWS_PER_WRITE):
        pass


async def _learn_from_import(
    database: Database, chat: int, direction: str, newest_first: Sequence[Phrase]
) -> None:
    job = partial(_rule_batches, direction, newest_first, METHOD)
    async with workers.stream_learning(job, len(newest_first)) as batches:
        async for rows in batches:
            await database.write_batch(rule_table.add, chat, rows)

    # An export of Starling's own holds picks, with the rows that they were made from.
    picks = [phrase for phrase in newest_first if phrase.shown][:MAX_IMPORTED_PICKS]
    picks.reverse()
    for start in range(0, len(picks), PICKS_PER_WRITE):
        await database.write_batch(_learn_rewrites, chat, picks[start : start + PICKS_PER_WRITE])
    await database.write(import_progress.advance, chat, direction, newest_first[0].id)


def _rule_batches(
    direction: str, newest_first: Sequence[Phrase], method: training.Method
) -> Generator[list[RuleRow], None, None]:
    """Yields the rows for the phrases' rules. It may run in a worker process."""
    by_id = {phrase.id: phrase for phrase in newest_first}
    rules = training.from_corpus(newest_first, method)
    while batch := list(islice(rules, ROWS_PER_WRITE)):
        yield [RuleRow.for_rule(rule, direction, by_id[rule.phrase]) for rule in batch]


def _learn_rewrites(db: Connection, chat: int, picks: Iterable[Phrase]) -> None:
    for pick in picks:
        outcomes = feedback.edit_outcomes(pick)
        # An imported pick may have been removed since it was read.
        if outcomes and phrases.get(db, chat, pick.id):
            rewrite_table.add_outcomes(db, _scope(chat, pick), pick.id, outcomes)
    _recount_rewrites(db, chat)


def _recount_rewrites(db: Connection, chat: int, limit: int | None = None) -> int:
    """Decides anew on the rewrites whose outcomes have changed, and returns how many there were."""
    outdated = rewrite_table.outdated(db, chat, limit)
    for rewrite_id, old in outdated:
        latest = rewrite_table.latest_outcomes(db, rewrite_id, rewrites.MAX_OUTCOMES)
        replacement = rewrites.usual_replacement(old, latest)
        rewrite_table.set_replacement(db, chat, rewrite_id, replacement, len(latest))
    return len(outdated)


def _scope(chat: int, pick: Phrase) -> Scope:
    return Scope(chat, phrases.direction_key(pick.pair), pick.user, pick.formality)
