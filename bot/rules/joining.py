"""Joins translated chunks into one text, with fitting capitals, punctuation and spaces."""

from collections.abc import Sequence

from bot.rules import variables
from bot.rules.recombination import TranslatedChunk
from bot.rules.tokenising import value_spans

_PUNCTUATION_WITHOUT_SPACE = ("。", "，", "、", "！", "？")
_COMMAS = ",，、"


def join(translated: Sequence[TranslatedChunk], engine_text: str) -> str:
    """Returns the chunks as one text, with the message's line breaks.

    Their wordings were learned from different sentences, so they don't fit together as they are.
    """
    text = separator = ""
    for chunk in translated:
        copies = chunk.application.bindings.copies if chunk.application else ()
        wording = variables.in_number_format_of(engine_text, chunk.text, copies).strip()
        if text.endswith(","):
            text, wording = _meet_at_comma(text, wording, chunk, engine_text)
        elif _needs_capital(chunk, is_first=not text):
            wording = variables.capitalised(wording)
        text += separator + wording

        separator = chunk.source.removeprefix(chunk.source.rstrip())
        if "\n" not in separator:
            needs_space = text and not text.endswith(_PUNCTUATION_WITHOUT_SPACE)
            separator = " " if needs_space else ""
            if chunk is not translated[-1] and text[-1:].isalnum():
                text += variables.final_punctuation(chunk.source)
    return text if translated[-1].source.endswith(",") else text.rstrip(_COMMAS)


def _meet_at_comma(
    text: str, wording: str, chunk: TranslatedChunk, engine_text: str
) -> tuple[str, str]:
    """Returns a text that ends in a comma and the next wording, so that no stray capital follows.

    The engine's text shows how the first word is written in mid-sentence. If it doesn't, the comma
    becomes a full stop.
    """
    if not (chunk.application and wording[:1].isupper()):
        return text, wording
    first_word = wording.split()[0].strip(".,!?")
    if first_word.lower() in engine_text.split():
        return text, wording[0].lower() + wording[1:]
    if f" {first_word}" in engine_text or first_word in chunk.application.bindings.names:
        return text, wording
    return text.removesuffix(",") + ".", wording


def _needs_capital(chunk: TranslatedChunk, is_first: bool) -> bool:
    """Whether a chunk that begins a sentence is to be capitalised. A link or a code never is."""
    if is_first and not (chunk.application and chunk.source[0].isupper()):
        return False
    return not any(start == 0 for start, _ in value_spans(chunk.text))
