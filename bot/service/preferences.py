"""A user's words for a preference, as changes to a chat's `Preferences`."""

from collections.abc import Sequence
from typing import Any

from bot.notes import StarlingError
from bot.records import Formality, Preferences

_FORMALITIES: dict[Formality, tuple[str, ...]] = {
    "default": ("default", "off", "auto", "any", "none"),
    "formal": ("formal", "more", "sie", "polite"),
    "informal": ("informal", "less", "du", "casual"),
}


def formality(typed: str) -> dict[str, Any]:
    for tone, words in _FORMALITIES.items():
        if typed.casefold() in words:
            return {"formality": tone}
    raise StarlingError("Write /formality formal, /formality informal or /formality off.")


def engines(typed: str, now: Preferences, names: Sequence[str]) -> dict[str, Any]:
    """Takes `off google`, `deepl pin`, `unpin`, `local`, `all`, `share` and the like."""
    change, name, *_ = *typed.casefold().split(), "", ""
    if change in names:
        change, name = name, change
    others = tuple(other for other in now.disabled if other != name)
    match change:
        case "local" | "all":
            return {"local_only": change == "local"}
        case "share" | "unshare":
            return {"share_phrases": change == "share"}
        case "unpin":
            return {"pinned": None}
        case "on" if name in names:
            return {"disabled": others}
        case "pin" if name in names:
            return {"disabled": others, "pinned": name}
        case "off" if name in names:
            return {
                "disabled": (*others, name),
                "pinned": None if now.pinned == name else now.pinned,
            }
    raise StarlingError(
        "Write on, off or pin, and then one of: {engines}", engines=", ".join(names)
    )
