"""Decides from which language, and into which, a text is translated."""

from collections.abc import Sequence
from dataclasses import replace

from bot.errors import StarlingError
from bot.records import Pair, Request
from bot.text import detection, limits, mixed_messages, styled_letters, wrapping
from bot.text.languages import variety
from bot.text.spans import without_protected


def requests_for(
    text: str,
    languages: Sequence[str],
    *,
    source: str | None = None,
    target: str | None = None,
    verbatim: tuple[str, ...] = (),
    split_mixed: bool = False,
) -> list[Request]:
    """Returns a request for each language that the text goes into, in a chat with `languages`.

    Each of the chat's languages goes to its others. In a chat with two, any third language goes
    to the first. `source` and `target` are given if the user named them.

    With `split_mixed`, a text that mixes the chat's languages goes into each of them, without
    the sentences that are in it already. That is for groups, where all requests are shown.
    """
    text = styled_letters.to_plain(limits.validated(text), verbatim)
    text = wrapping.unwrap(text, verbatim)
    may_split = split_mixed and not source and not target
    if not source:
        possible = [language for language in languages if language != target]
        source = detection.detect(without_protected(text, verbatim), possible or ["en"])
    if source == target:
        raise StarlingError("That text is in the target language already.")
    if may_split and (requests := mixed_messages.requests_for(text, source, languages, verbatim)):
        return requests
    pairs = [Pair(source, target)] if target else _pairs_from(source, languages)
    return [Request(text, pair, verbatim=verbatim) for pair in pairs]


def flipped(request: Request, languages: Sequence[str]) -> Request:
    """Returns the request for when the text was in the language that it was translated into."""
    pair = request.pair
    others = [language for language in languages if language != pair.target]
    if others and pair.source not in others:
        return replace(request, pair=Pair(pair.target, others[0]))
    return replace(request, pair=pair.flipped)


def _pairs_from(source: str, languages: Sequence[str]) -> list[Pair]:
    source = next((tag for tag in languages if variety(tag) == variety(source)), source)
    if source not in languages and len(languages) == 2:
        return [Pair(source, languages[0])]
    return [Pair(source, language) for language in languages if language != source]
