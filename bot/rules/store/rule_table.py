"""The SQL for sentence and word rules: a row for each time that one was learned or used."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from bot.records import Pair, Phrase
from bot.rules.fitness import MAX_RECORDS_PER_PATTERN, RuleId, RuleRecord
from bot.rules.patterns import Rule
from bot.rules.store import deletions, keys
from bot.rules.store.keys import Scope
from bot.rules.tokenising import Tokens
from bot.storage.database import Connection


class RuleRow(NamedTuple):
    """A row to insert into the table `rules`. The fields are its columns."""

    key: int
    digest: int
    source: str
    target: str
    is_right: bool
    user: int | None
    formality: str | None
    phrase: int
    partner: int | None

    @classmethod
    def for_rule(cls, rule: Rule, direction: str, learned_from: Phrase) -> "RuleRow":
        """Returns the row for a learned rule. One from an import belongs to no user."""
        is_imported = learned_from.origin == "import"
        return cls(
            key=keys.pattern_key(direction, rule.index_pattern, rule.is_word_rule),
            digest=keys.rule_digest(direction, rule),
            source=" ".join(rule.source),
            target=rule.target,
            is_right=True,
            user=None if is_imported else learned_from.user,
            formality=None if is_imported else learned_from.formality,
            phrase=rule.phrase,
            partner=rule.partner,
        )

    @classmethod
    def for_use(cls, rule_id: RuleId, is_right: bool, pick: Phrase) -> "RuleRow":
        """Returns the row for a use. It has no text, which must go with the rule's own phrases."""
        return cls(
            key=rule_id.key,
            digest=rule_id.digest,
            source="",
            target="",
            is_right=is_right,
            user=pick.user,
            formality=pick.formality,
            phrase=pick.id,
            partner=None,
        )


class RuleSummary(NamedTuple):
    """A stored rule or rewrite with its counts, for listing."""

    id: int
    direction: str
    source: str
    target: str
    right_uses: int
    uses: int

    @property
    def pair(self) -> Pair:
        return Pair(*self.direction.split(">"))


class StoredRuleIndex:
    """The `matching.RuleIndex` of the rules that apply in one scope."""

    def __init__(self, db: Connection, scope: Scope) -> None:
        self._db = db
        self._scope = scope

    def sentence_rules(self, index_patterns: Iterable[Tokens]) -> dict[Tokens, list[RuleRecord]]:
        by_key = {
            keys.pattern_key(self._scope.direction, pattern, is_word_rule=False): pattern
            for pattern in index_patterns
        }
        # Most patterns have no rules, so one query first finds the few that do.
        stored_keys = self._db.execute(
            """
            SELECT value FROM json_each(?)
            WHERE EXISTS (SELECT 1 FROM rules WHERE chat = ? AND key = value)
            """,
            (json.dumps(list(by_key)), self._scope.chat),
        ).fetchall()
        return {by_key[key]: self._records(key) for (key,) in stored_keys}

    def word_rules(self, source: Tokens) -> list[RuleRecord]:
        return self._records(keys.pattern_key(self._scope.direction, source, is_word_rule=True))

    def _records(self, key: int) -> list[RuleRecord]:
        """Returns the user's latest records, and other people's rules if the user has none."""
        own = self._latest_records(key, "user = ?")
        if any(not record.is_use for record in own):
            return own
        others = self._latest_records(key, "user IS NOT ?")
        return own + [record for record in others if not record.is_use]

    def _latest_records(self, key: int, user_condition: str) -> list[RuleRecord]:
        scope = self._scope
        rows = self._db.execute(
            f"""
            SELECT digest, source, target, is_right,
                (SELECT origin FROM stored_phrases WHERE id = phrase), phrase, user
            FROM (
                SELECT * FROM rules WHERE chat = ? AND key = ? AND {user_condition}
                ORDER BY user DESC, phrase DESC, id DESC LIMIT ?
            ) WHERE formality IS NULL OR formality IN ('default', ?)
            """,
            (scope.chat, key, scope.user, MAX_RECORDS_PER_PATTERN, scope.formality),
        )
        return [
            RuleRecord(RuleId(key, digest), tuple(source.split()), target, bool(is_right), *phrase)
            for digest, source, target, is_right, *phrase in rows
        ]


def add(db: Connection, chat: int, rows: Iterable[RuleRow]) -> None:
    """Inserts the rows, except for deleted rules and those whose phrases have gone meanwhile."""
    db.executemany(
        f"""
        INSERT INTO rules (chat, {", ".join(RuleRow._fields)})
        SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10
        WHERE NOT EXISTS (SELECT 1 FROM deleted_rules WHERE chat = ?1 AND digest = ?3)
        AND EXISTS (SELECT 1 FROM stored_phrases WHERE id = ?9)
        AND (?10 IS NULL OR EXISTS (SELECT 1 FROM stored_phrases WHERE id = ?10))
        """,
        ((chat, *row) for row in rows),
    )


def has_any(db: Connection, chat: int) -> bool:
    query = "SELECT 1 FROM rules WHERE chat = ? LIMIT 1"
    return db.execute(query, (chat,)).fetchone() is not None


def count(db: Connection, chat: int) -> int:
    """Returns the number of distinct rules that the chat has."""
    query = "SELECT count(DISTINCT digest) FROM rules WHERE chat = ? AND source != ''"
    (total,) = db.execute(query, (chat,)).fetchone()
    return int(total)


def summaries(db: Connection, chat: int, offset: int, limit: int) -> list[RuleSummary]:
    """Returns a page of distinct rules: those from picks before imported ones, the latest first."""
    rows = db.execute(
        """
        SELECT rule.id, direction, rule.source, rule.target, right_uses, uses FROM (
            SELECT min(iif(source = '', NULL, id)) AS first, sum(is_right) AS right_uses,
                count(*) AS uses, max(user IS NOT NULL) AS picked, max(phrase) AS latest
            FROM rules WHERE chat = ? GROUP BY digest HAVING first IS NOT NULL
            ORDER BY picked DESC, latest DESC, first LIMIT ? OFFSET ?
        )
        JOIN rules AS rule ON rule.id = first JOIN stored_phrases ON stored_phrases.id = phrase
        ORDER BY picked DESC, latest DESC, first
        """,
        (chat, limit, offset),
    )
    return [RuleSummary(*row) for row in rows]


def delete(db: Connection, chat: int, row_id: int) -> bool:
    """Deletes all rows of the rule that has this row. Returns whether the chat had it."""
    query = "SELECT digest FROM rules WHERE chat = ? AND id = ?"
    row = db.execute(query, (chat, row_id)).fetchone()
    if row is None:
        return False
    (digest,) = row
    query = "DELETE FROM rules WHERE chat = ? AND digest = ? RETURNING phrase"
    deletions.add(db, chat, digest, [phrase for (phrase,) in db.execute(query, (chat, digest))])
    return True
