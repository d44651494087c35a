"""Lists a chat's rules and rewrites in a form that people can read, and deletes them."""

from dataclasses import dataclass

import regex

from bot.records import Chat, Pair
from bot.rules import variables
from bot.rules.store import rewrite_table, rule_table
from bot.rules.store.rule_table import RuleSummary
from bot.rules.variables import COPIES, GAP, NAME, VALUE
from bot.storage.database import Connection, Database
from bot.text.scripts import UNSPACED

_SHOWN_COPIES = tuple(f"{{{number}}}" for number in range(1, len(COPIES) + 1))
_SHOWN_GAP = "…"
_NEEDLESS_SPACE = regex.compile(rf"(?<=[{UNSPACED}]) | (?=[{UNSPACED}?？:)])|(?<=\() ")


@dataclass(frozen=True, slots=True)
class ListedRule:
    """A rule or a rewrite as it is shown.

    `{1}` stands for a number, name or link that is copied, and `…` for words to translate.
    """

    id: int  # twice the id in its table, plus one for a rewrite, so that one number serves both
    pair: Pair
    source: str  # for a rewrite, the engine's words
    target: str
    right: int  # how many of the uses were right
    uses: int

    @property
    def is_rewrite(self) -> bool:
        return self.id % 2 == 1


class Rulebook:
    """Lists and deletes a chat's learned rules."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def page(self, chat: Chat, offset: int, limit: int) -> tuple[list[ListedRule], int]:
        """Returns some rules and the number of all. Rewrites come first, then the latest picks'."""
        return await self._database.scan(_read_page, chat.id, offset, limit)

    async def delete(self, chat: Chat, rule_id: int) -> bool:
        """Deletes a listed rule so that it isn't learned again. Returns whether the chat had it."""
        table_id, is_rewrite = divmod(rule_id, 2)
        delete = rewrite_table.delete if is_rewrite else rule_table.delete
        return await self._database.write_durably(delete, chat.id, table_id)


def _read_page(db: Connection, chat: int, offset: int, limit: int) -> tuple[list[ListedRule], int]:
    rewrites = rewrite_table.summaries(db, chat)
    page = [_listed_rewrite(rewrite) for rewrite in rewrites[offset : offset + limit]]
    rule_offset = max(0, offset - len(rewrites))
    rules = rule_table.summaries(db, chat, rule_offset, limit - len(page))
    page += [_listed_rule(rule) for rule in rules]
    return page, len(rewrites) + rule_table.count(db, chat)


def _listed_rewrite(rewrite: RuleSummary) -> ListedRule:
    return ListedRule(
        id=2 * rewrite.id + 1,
        pair=rewrite.pair,
        source=rewrite.source,
        target=rewrite.target,
        right=rewrite.right_uses,
        uses=rewrite.uses,
    )


def _listed_rule(rule: RuleSummary) -> ListedRule:
    return ListedRule(
        id=2 * rule.id,
        pair=rule.pair,
        source=_readable_source(rule.source),
        target=variables.fill(rule.target, _SHOWN_COPIES, punctuation="", gap=_SHOWN_GAP),
        right=rule.right_uses,
        uses=rule.uses,
    )


def _readable_source(source: str) -> str:
    shown_copies = iter(_SHOWN_COPIES)
    tokens = [next(shown_copies) if token in (VALUE, NAME) else token for token in source.split()]
    return _NEEDLESS_SPACE.sub("", " ".join(tokens).replace(GAP, _SHOWN_GAP))
