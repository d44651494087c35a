"""Finds chatter: a preamble, a remark or a refusal that a language model wrote of its own."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from bot.checks.parsed_text import ParsedRow, ParsedText, once_per_text
from bot.notes import Note
from bot.text.languages import base

# Sizes of a row, relative to the expected size.
_ROOM_FOR_A_REMARK = 1.1
_ROOM_FOR_A_SENTENCE = 1.4
_MAX_SIZE = 2.0
_MAX_GAIN_IF_SHORT = 30  # letters that a message such as "FYI" may gain, whatever the ratio
_MIN_QUOTED_SIZE = 0.8

# For a stock phrase to be absent from a peer. RapidFuzz gives similarities from 0 to 100.
_PHRASE_LENGTH = 40  # characters compared, from where the phrase begins
_MAX_PHRASE_SIMILARITY = 55
_MAX_ROW_SIMILARITY = 45

# For the remainder of a row, without a suspected addition, to be the real translation.
_MAX_REMAINDER_OF_ROW = 0.92
_MIN_REMAINDER_OF_MESSAGE = 0.75
_MIN_REMAINDER_SIMILARITY = 75
_MIN_LEAD_OVER_FULL_ROW = 5

_MARKUP = re.compile(r"```|\*\*|</?[a-z_|]+>")
_MARKUP_CHARACTER = re.compile("[<*`]")
_COLON_OR_BRACKET = re.compile(r"[:：(（\[]")
_WORD_FOR_TRANSLATION = re.compile(
    r"transla|übersetz|tradu[cçzit]|vertal|översätt|overs[æe]t|t[łl]umacz|p[řr]eklad|çevir|fordít"
    r"|käännös|terjemah|bản dịch|пере(?:вод|вед|клад)|превод|μετάφρασ|תרגו|ترجم|अनुवाद|แปล"
    r"|[翻直意][译譯訳]|[译譯訳]文|語訳|번역"
)
_WORD_FOR_NOTE = re.compile(
    r"[(（\[.!?。] ?(?:not[ea]|hinweis|anmerkung|remarque|uwaga|poznámka"
    r"|примечание|примітка|注意?|참고) ?[:：]"
)
_STOCK_PHRASE = re.compile(
    r"\bas an ai\b|language model|hope this helps|let me know if|provide the text"
    r"|(?:sure|certainly|of course)[,!] here|\bi(?:'m| am) (?:sorry, but|unable to)"
    r"|\bi can(?:'|no)t (?:assist|help)"
)
_PREAMBLE_AND_QUOTATION = re.compile(r'[^"“„«]{18,80}\s["“„«](?P<quoted>.+)["”“»]\W?', re.DOTALL)
_OPENING_QUOTE = re.compile('["“„«「]')
_LETTER_AFTER_DOT = re.compile(r"\. (\w)")
_LEADING_LABEL = re.compile(r"^[^:：\d]{2,60}[:：]\s*")
_TRAILING_BRACKETS = re.compile(r"\s*[(（\[][^()（\[]{4,}[)）\]]\W?$")


def check(row: ParsedRow, peers: Sequence[ParsedRow], size_ratio: float) -> list[Note]:
    """Reports a row with text that doesn't come from the message."""
    if (
        _is_too_long(row, size_ratio)
        or _has_remark(row, size_ratio)
        or _has_stock_phrase(row, peers, size_ratio)
        or _has_more_than_peers(row, peers, size_ratio)
    ):
        return [Note("It adds text that the original doesn't have.")]
    return []


def _is_too_long(row: ParsedRow, size_ratio: float) -> bool:
    if row.line_count > row.message.line_count:
        return True
    expected_size = row.size / size_ratio
    return size_ratio > _MAX_SIZE and row.size - expected_size > _MAX_GAIN_IF_SHORT


def _has_remark(row: ParsedRow, size_ratio: float) -> bool:
    """Whether the row adds markup, a label such as "Translation:", a note or a preamble."""
    if _has_markup(row):
        return not _has_markup_character(row.message)
    if _adds_remark_on_translation(row):
        return True
    if size_ratio <= _ROOM_FOR_A_REMARK:
        return False
    if _adds_note(row):
        return True
    preamble = _preamble_length(row)
    return preamble > 0 and row.size - preamble > _MIN_QUOTED_SIZE * row.size / size_ratio


@once_per_text
def _has_markup(row: ParsedRow) -> bool:
    return _MARKUP.search(row.prose) is not None


@once_per_text
def _has_markup_character(text: ParsedText) -> bool:
    return _MARKUP_CHARACTER.search(text.prose) is not None


@once_per_text
def _colons_and_brackets(text: ParsedText) -> int:
    return len(_COLON_OR_BRACKET.findall(text.prose))


def _adds_colon_or_bracket(row: ParsedRow) -> bool:
    return _colons_and_brackets(row) > _colons_and_brackets(row.message)


@once_per_text
def _adds_remark_on_translation(row: ParsedRow) -> bool:
    return (
        _adds_colon_or_bracket(row)
        and _WORD_FOR_TRANSLATION.search(row.lowercase) is not None
        and _WORD_FOR_TRANSLATION.search(row.message.lowercase) is None
    )


@once_per_text
def _adds_note(row: ParsedRow) -> bool:
    return _adds_colon_or_bracket(row) and _WORD_FOR_NOTE.search(row.lowercase) is not None


@once_per_text
def _preamble_length(row: ParsedRow) -> int:
    """Returns how much text precedes a final quotation that the message lacks, or else 0."""
    match = _PREAMBLE_AND_QUOTATION.fullmatch(row.prose)
    if not match or _OPENING_QUOTE.search(row.message.prose):
        return 0
    return match.start("quoted")


def _has_stock_phrase(row: ParsedRow, peers: Sequence[ParsedRow], size_ratio: float) -> bool:
    """Whether the row adds a phrase such as "I hope this helps". Most are in English."""
    phrase = _stock_phrase(row)
    if not phrase:
        return False
    if base(row.language) != "en":
        return True

    # In English, the phrase may be a true translation. It isn't if every peer lacks it, and
    # either says something else altogether or ends earlier.
    def contradicts(peer: ParsedRow) -> bool:
        if fuzz.partial_ratio(phrase, peer.lowercase) >= _MAX_PHRASE_SIMILARITY:
            return False
        says_something_else = fuzz.ratio(row.lowercase, peer.lowercase) < _MAX_ROW_SIMILARITY
        ends_earlier = size_ratio > 1 and peer.sentence_count < row.sentence_count
        return says_something_else or ends_earlier

    return bool(peers) and all(map(contradicts, peers))


@once_per_text
def _stock_phrase(row: ParsedRow) -> str | None:
    """Returns the row's first stock phrase and the words after it, unless the message has it."""
    match = _STOCK_PHRASE.search(row.lowercase)
    if not match or match[0] in row.message.lowercase:
        return None
    return row.lowercase[match.start() : match.start() + _PHRASE_LENGTH]


def _has_more_than_peers(row: ParsedRow, peers: Sequence[ParsedRow], size_ratio: float) -> bool:
    """Whether the row has a sentence, a label or brackets that the message and its peers lack."""
    if size_ratio <= 1:
        return False
    peers = [peer for peer in peers if peer.size < row.size]
    if _adds_sentence(row):
        peers = [peer for peer in peers if peer.sentence_count < row.sentence_count]
        if peers and size_ratio > _ROOM_FOR_A_SENTENCE:
            return True
    if not _colons_and_brackets(row.message):
        peers = [peer for peer in peers if not _colons_and_brackets(peer)]
    if not peers or not _remainders(row):
        return False

    def similarity_to_peers(text: str) -> float:
        return max(fuzz.ratio(text, peer.lowercase) for peer in peers)

    to_beat = similarity_to_peers(row.lowercase) + _MIN_LEAD_OVER_FULL_ROW
    best = max(map(similarity_to_peers, _remainders(row)))
    return best > max(_MIN_REMAINDER_SIMILARITY, to_beat)


@once_per_text
def _adds_sentence(row: ParsedRow) -> bool:
    extra_sentences = row.sentence_count - row.message.sentence_count
    if extra_sentences <= 0:
        return False
    # A dot before a small letter ends an abbreviation or a pause, not a sentence.
    false_breaks = sum(letter.islower() for letter in _LETTER_AFTER_DOT.findall(row.prose))
    return extra_sentences > false_breaks


@once_per_text
def _remainders(row: ParsedRow) -> list[str]:
    """Returns what is left of the row when each possible addition is taken away.

    The addition must be large enough to matter, and the remainder about as long as the message.
    """
    text = row.lowercase
    remainders = []
    if _adds_sentence(row) and row.sentence_breaks:
        remainders.append(text[row.sentence_breaks[0] :])
        remainders.append(text[: row.sentence_breaks[-1]])
    if not _colons_and_brackets(row.message):
        remainders.append(_LEADING_LABEL.sub("", text))
        remainders.append(_TRAILING_BRACKETS.sub("", text))
    return [
        remainder
        for remainder in remainders
        if len(remainder) < _MAX_REMAINDER_OF_ROW * len(text)
        and row.size * len(remainder) / len(text) > _MIN_REMAINDER_OF_MESSAGE * row.message.size
    ]
