"""Puts a translation together from the rules that fit, and from the engine where none does."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from bot.records import Request
from bot.rules import agreement, patterns, rewrites
from bot.rules.name_leaks import Strangers
from bot.rules.options import Option, Options
from bot.text import chrf, chunks


class Piece(NamedTuple):
    source: str
    text: str
    option: Option | None = None  # None for the engine's words


def texts(
    request: Request,
    options: Options,
    rewritings: Mapping[str, str],
    engine: str | None,
    echoes: Collection[str] = (),
) -> list[str]:
    """The rules' translation, then the engine's; both with the user's usual edits.

    A template among `echoes` has no wording to restore, so it gives way to the engine's grammar.
    """
    found = []
    if options and _is_worth_a_row(parts := translate(request, options, engine)):
        text = _rewritten(_written(parts, engine or ""), rewritings, request)
        if not (engine and _gives_way(parts, engine, echoes)):
            found += [text] * all(code in text for code in request.verbatim)
    if engine and (edited := _rewritten(engine, rewritings, request)) != engine:
        found.append(edited)
    return list(dict.fromkeys(found))


def translate(request: Request, options: Options, engine: str | None) -> list[Piece]:
    """As much as possible by rules. Empty if a piece has neither a rule nor an engine's words."""
    strangers = _strangers(request, engine or "")

    def cover(source: str, given: str | None, depth: int) -> list[Piece]:
        ways = [
            way._replace(text=text)
            for way in options.get(source, ())
            if _borne_out(way, source, engine)
            and not strangers.within(text := strangers.unaddressed(way.text, source, given))
        ]
        if ways:
            option = _central(ways)
            text = agreement.mended(option.text, option.match, given or engine or "")
            return [Piece(source, text, option)]
        covers = [[Piece(source, given)] if given else []]
        for cut in chunks.CUTTERS if depth else ():
            if len(sources := cut(source)) > 1:
                givens: Sequence[str | None] = [None] * len(sources)
                if given and chunks.correspond(sources, cut(given)):
                    givens = cut(given)
                parts = [cover(*part, depth - 1) for part in zip(sources, givens, strict=True)]
                if all(parts):
                    covers.append([piece for part in parts for piece in part])
        return max(covers, key=lambda way: sum(len(p.source) for p in way if p.option))

    return cover(request.text, engine, chunks.DEPTH)


def _strangers(request: Request, text: str) -> Strangers:
    terms = (term.target for term in request.terms)
    return Strangers(request.pair.target, request.text, text, *terms)


def _rewritten(text: str, rewritings: Mapping[str, str], request: Request) -> str:
    """Without the rewrites that would bring in a name."""
    if not (fitting := {old: new for old, new in rewritings.items() if old in text}):
        return text
    kept = [*request.verbatim, *(term.target for term in request.terms)]
    edited = rewrites.apply(text, fitting, kept)
    if names := _strangers(request, text).within(edited):
        safe = {old: new for old, new in fitting.items() if not any(n in new for n in names)}
        edited = rewrites.apply(text, safe, kept)
        return text if _strangers(request, text).within(edited) else edited
    return edited


def _gives_way(parts: Sequence[Piece], engine: str, echoes: Collection[str]) -> bool:
    used = [piece.option for piece in parts if piece.option]
    match = patterns.Match(
        tuple(copy for option in used for copy in option.match.copies),
        tuple(name for option in used for name in option.match.names),
    )
    return all(option.rules[0].target in echoes for option in used) and (
        agreement.is_in_doubt(_written(parts, engine), match, engine)
    )


def _is_worth_a_row(parts: Sequence[Piece]) -> bool:
    """An engine's text is patched only with what someone wrote, not with another engine's."""
    used = [piece.option for piece in parts if piece.option]
    edited = any(option.rules[0].origin == "edit" for option in used)
    return edited or 0 < len(used) == len(parts)


def _borne_out(option: Option, source: str, engine: str | None) -> bool:
    """A name is what the engine copied too. Without one, a capital in mid-sentence must do."""
    if engine is None:
        return not source.startswith(option.match.names)
    return all(name in engine for name in option.match.names)


def _central(ways: Sequence[Option]) -> Option:
    """The wording that is nearest to all that were chosen, by weight. Takes the heaviest first."""
    if len(ways) < 3:
        return ways[0]
    wordings = [way.text for way in ways]
    nearness = [
        sum(score * way.weight for score, way in zip(scores, ways, strict=True))
        for scores in chrf.pairwise(wordings)
    ]
    return ways[nearness.index(max(nearness))]


def _written(parts: Sequence[Piece], engine: str) -> str:
    """Joins pieces that come from different sentences, with the source's line breaks."""
    text = gap = ""
    for piece in parts:
        wording = _with_engines_numbers(piece, engine).strip()
        if not text.endswith(","):
            if (text or (piece.option and piece.source[0].isupper())) and not _starts_with_copy(
                piece
            ):
                wording = patterns.capitalised(wording)
        elif piece.option and wording[:1].isupper():
            first = wording.split()[0].strip(".,!?")
            if first.lower() in engine.split():
                wording = wording[0].lower() + wording[1:]
            elif f" {first}" not in engine and first not in piece.option.match.names:
                text = text[:-1] + "."
        text += gap + wording
        gap = piece.source[len(piece.source.rstrip()) :]
        if "\n" not in gap:
            gap = "" if text[-1:] in "。，、！？" else " "
            if piece is not parts[-1] and text[-1:].isalnum():
                text += patterns.ending(piece.source)
    return text if parts[-1].source.endswith(",") else text.rstrip(",，、")


def _starts_with_copy(piece: Piece) -> bool:
    return any(start == 0 for start, _ in patterns.values(piece.text))


def _with_engines_numbers(piece: Piece, engine: str) -> str:
    """A rule that was taught with 20 can't know that 3.69 is written 3,69."""
    text = piece.text
    for value in piece.option.match.copies if piece.option else ():
        if value not in engine and (local := patterns.swap_separators(value)) in engine:
            text = text.replace(value, local)
    return text
