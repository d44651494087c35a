"""Replaces decorative Unicode letters, such as 𝐛𝐨𝐥𝐝, ꜱᴍᴀʟʟ ᴄᴀᴘꜱ and ⓒⓘⓡⓒⓛⓔⓓ, with plain ones."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

from bot.text import scripts, spans

# The blocks that hold styled letters. This search spares most messages the look-ups below.
_MAY_BE_STYLED = re.compile(
    "[\u0262-\u029f\u1d00-\u1d22\u2102-\u2149\u24b6-\u24e9\ua730\ua731\ua7af\uff01-\uff5e"
    "\U0001d400-\U0001d7ff\U0001f130-\U0001f189]"
)
# Unicode has no decomposition for most of these, but their names end in the plain letter.
_SMALL_CAPITAL = re.compile("LATIN LETTER SMALL CAPITAL ([A-Z])")
_ENCLOSED_CAPITAL = re.compile("(?:NEGATIVE )?(?:CIRCLED|SQUARED) LATIN CAPITAL LETTER ([A-Z])")
# Fonts often lack the small capitals F and Q, so text generators write these in their place.
_SUBSTITUTES = str.maketrans("ғǫ", "fq")
_WORD = re.compile(r"\w+")
_HAN_OR_KANA = re.compile(f"[{scripts.HAN}{scripts.KANA}]")


def to_plain(text: str, verbatim: tuple[str, ...] = ()) -> str:
    """Returns the text with plain letters in place of styled ones, outside its protected spans.

    Nothing changes unless two styled letters are adjacent, since one alone is a symbol: ℝ, /ɪ/.
    """
    if not _MAY_BE_STYLED.search(text) or not _has_styled_word(text):
        return text
    parts = []
    position = 0
    for start, end in spans.protected(text, verbatim):
        parts += [_replace_all(text[position:start]), text[start:end]]
        position = end
    return "".join(parts) + _replace_all(text[position:])


def _has_styled_word(text: str) -> bool:
    is_styled = [_plain(each) != each and _plain(each).isalpha() for each in text]
    return any(first and second for first, second in pairwise(is_styled))


def _replace_all(text: str) -> str:
    text = _WORD.sub(_without_substitutes, text)
    if _HAN_OR_KANA.search(text):  # where full-width punctuation is the normal kind
        return "".join(_plain(each) if _plain(each).isalnum() else each for each in text)
    return "".join(map(_plain, text))


def _without_substitutes(word: re.Match[str]) -> str:
    return word[0].translate(_SUBSTITUTES) if _MAY_BE_STYLED.search(word[0]) else word[0]


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    """Returns the plain form of a styled character, and any other character as it is."""
    name = unicodedata.name(character, "")
    if small_capital := _SMALL_CAPITAL.fullmatch(name):
        return small_capital[1].lower()
    if enclosed := _ENCLOSED_CAPITAL.fullmatch(name):
        return enclosed[1]
    is_variant = unicodedata.decomposition(character).startswith(("<font>", "<wide>"))
    if is_variant or name.startswith("CIRCLED LATIN"):
        return unicodedata.normalize("NFKC", character)
    return character
