"""What a pick says about the rules and the engine's text that the user saw."""

from collections.abc import Iterable, Iterator

from rapidfuzz.fuzz import ratio

from bot.records import Kind, Phrase, Request, Row
from bot.rules import proposals, rewrites, templates
from bot.rules.options import Mark, Options
from bot.rules.patterns import is_name
from bot.text.words import words


def rules_were_shown(pick: Phrase) -> bool:
    return any(map(_by_rules, pick.shown))


def uses(pick: Phrase, options: Options) -> Iterator[tuple[Mark, bool]]:
    """A rule was right if its words were taken, and wrong if the engine's were preferred."""
    engine = _best_engine_text(pick)
    nearest = max(pick.shown, key=lambda row: ratio(row.text, pick.target))
    for piece in proposals.translate(Request(pick.source, pick.pair), options, engine):
        right = piece.text.strip()[1:-1] in pick.target
        if piece.option and (right or not _by_rules(nearest)):
            yield from ((rule.mark, right) for rule in piece.option.rules)


def edits(pick: Phrase) -> dict[str, str | None]:
    """What became of each stretch of the best engine row; see `rewrites.outcomes`."""
    engine = _best_engine_text(pick)
    if engine is None:
        return {}
    if not (outcomes := rewrites.outcomes(engine, pick.target)):
        return {}
    # Choosing between engines is a matter for the ranking: it changes no words.
    own = pick.origin == "edit" or any(
        row.text == pick.target and not _by_engine(row) for row in pick.shown
    )
    names = set(filter(is_name, words(pick.source)))
    return {
        old: new
        for old, new in outcomes.items()
        if new in (old, None) or (own and not _brings_name(old, new or "", names))
    }


def echoes(phrases: Iterable[Phrase]) -> set[str]:
    """The targets of the templates that only repeat the best engine row of their day."""
    repeated: set[str] = set()
    own: set[str] = set()
    for phrase in phrases:
        if len(phrase.source) <= templates.MAX_CHARACTERS:
            found = repeated if phrase.target == _best_engine_text(phrase) else own
            found.update(rule.target for rule in templates.of_phrase(phrase))
    return repeated - own


def _brings_name(old: str, new: str, names: set[str]) -> bool:
    return any(name in new and name.lower() not in old.lower() for name in names)


def _best_engine_text(pick: Phrase) -> str | None:
    return next((row.text for row in pick.shown if _by_engine(row)), None)


def _by_rules(row: Row) -> bool:
    return Kind.RULES in row.kinds


def _by_engine(row: Row) -> bool:
    return bool(row.kinds - {Kind.MEMORY, Kind.RULES})
