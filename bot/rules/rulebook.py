"""A chat's learned rules as people read them, and deleting one for good."""

from dataclasses import dataclass
from itertools import count

import regex

from bot.records import Chat, Pair
from bot.rules import patterns
from bot.rules.patterns import COPIES, NAME, STRETCH, VALUE
from bot.rules.store import rewrites, rules
from bot.storage.database import Connection, Database
from bot.text.scripts import UNSPACED

_BLANKS = tuple(f"{{{n + 1}}}" for n in range(len(COPIES)))
_NEEDLESS_SPACE = regex.compile(rf"(?<=[{UNSPACED}]) | (?=[{UNSPACED}?？:)])|(?<=\() ")


@dataclass(frozen=True, slots=True)
class ListedRule:
    """`{1}` stands for a number, name or link that is copied, and `…` for words to translate."""

    id: int  # even for a rule, odd for a rewrite
    pair: Pair
    source: str  # for a rewrite, the engine's words
    target: str
    right: int  # of `uses`
    uses: int

    @property
    def is_rewrite(self) -> bool:
        return self.id % 2 == 1


class Rulebook:
    """Lists and deletes a chat's learned rules."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def page(self, chat: Chat, offset: int, limit: int) -> tuple[list[ListedRule], int]:
        """Some rules, and how many there are. Rewrites come first, then the latest picks' rules."""
        return await self._database.scan(_page, chat, offset, limit)

    async def delete(self, chat: Chat, rule: int) -> bool:
        """Says whether the chat had that rule. It is not learned again."""
        number, is_rewrite = divmod(rule, 2)
        change = rewrites.delete if is_rewrite else rules.delete
        return await self._database.write_durably(change, chat.id, number)


def _page(db: Connection, chat: Chat, offset: int, limit: int) -> tuple[list[ListedRule], int]:
    edits = rewrites.listed(db, chat.id)
    found = [
        ListedRule(2 * edit.id + 1, Pair(*edit.direction.split(">")), *edit[2:])
        for edit in edits[offset : offset + limit]
    ]
    rest = rules.listed(db, chat.id, max(0, offset - len(edits)), limit - len(found))
    return found + list(map(_readable, rest)), len(edits) + rules.count(db, chat.id)


def _readable(rule: rules.Listed) -> ListedRule:
    numbers = count()
    source = " ".join(
        _BLANKS[next(numbers)] if token in (VALUE, NAME) else token.replace(STRETCH, "…")
        for token in rule.source.split()
    )
    return ListedRule(
        2 * rule.id,
        Pair(*rule.direction.split(">")),
        _NEEDLESS_SPACE.sub("", source),
        patterns.fill(rule.target, _BLANKS, "", "…"),
        rule.right,
        rule.uses,
    )
