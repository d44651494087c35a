"""Reads what a user typed after /formality and /engines."""

from collections.abc import Sequence
from typing import Any

from bot.errors import StarlingError
from bot.records import Formality, Preferences

_FORMALITIES: dict[Formality, tuple[str, ...]] = {
    "default": ("default", "off", "auto", "any", "none"),
    "formal": ("formal", "more", "sie", "polite"),
    "informal": ("informal", "less", "du", "casual"),
}


def parse_formality(typed: str) -> Formality:
    for formality, words in _FORMALITIES.items():
        if typed.casefold() in words:
            return formality
    raise StarlingError("Write /formality formal, /formality informal or /formality off.")


def parse_engine_change(typed: str, now: Preferences, engines: Sequence[str]) -> dict[str, Any]:
    """Returns the fields of `Preferences` that `off google`, `deepl pin` or `local` changes."""
    words = typed.casefold().split()
    action = words[0] if words else ""
    engine = words[1] if len(words) > 1 else ""
    if action in engines:
        action, engine = engine, action
    others_disabled = tuple(other for other in now.disabled if other != engine)
    match action:
        case "local" | "all":
            return {"local_only": action == "local"}
        case "share" | "unshare":
            return {"share_phrases": action == "share"}
        case "unpin":
            return {"pinned": None}
        case "on" if engine in engines:
            return {"disabled": others_disabled}
        case "pin" if engine in engines:
            return {"disabled": others_disabled, "pinned": engine}
        case "off" if engine in engines:
            pinned = None if now.pinned == engine else now.pinned
            return {"disabled": (*others_disabled, engine), "pinned": pinned}
    raise StarlingError(
        "Write on, off or pin, and then one of: {engines}", engines=", ".join(engines)
    )
