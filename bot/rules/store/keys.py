"""What rules and rewrites are looked up by. The hashes are stored, so they must not change."""

from hashlib import blake2b
from typing import NamedTuple

from bot.rules.patterns import Rule
from bot.rules.tokenising import Tokens

_DIGEST_BYTES = 6


class Scope(NamedTuple):
    """Whose rules and rewrites apply to a message."""

    chat: int
    direction: str
    user: int
    formality: str


def pattern_key(direction: str, index_pattern: Tokens, is_word_rule: bool) -> int:
    """Returns the hash under which the rules with this index pattern are stored."""
    return _hash(direction, _kind(is_word_rule), *index_pattern)


def rule_digest(direction: str, rule: Rule) -> int:
    """Returns the hash that a rule has whichever phrase it was learned from."""
    return _hash(direction, _kind(rule.is_word_rule), " ".join(rule.source), rule.target)


def rewrite_digest(scope: Scope, old: str, new: str) -> int:
    """Returns the hash by which a deleted rewrite is recognised."""
    return _hash(scope.direction, str(scope.user), scope.formality, old, new)


def _kind(is_word_rule: bool) -> str:
    return "word" if is_word_rule else ""


def _hash(*parts: str) -> int:
    return int.from_bytes(blake2b("\0".join(parts).encode(), digest_size=_DIGEST_BYTES).digest())
