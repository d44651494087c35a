"""Finds rows that have dropped or added a negation.

Counting negations is not enough, since "not bad" may become "gut". So a row is flagged only beside
a rival that has the message's count and the same words around the negation. If the message negates
an English verb, the rival may be worded differently, and a prohibition needs none.
"""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from bot.checks import negation_words
from bot.checks.parsed_text import ParsedMessage, ParsedRow, ParsedText, once_per_text
from bot.notes import Note
from bot.text.languages import base
from bot.text.scripts import COMBINING_MARKS, HAN, HANGUL, UNSPACED
from bot.text.spans import Span

_MIN_RIVAL_SIMILARITY = 70  # of 100
_MAX_PHRASE_CHARACTERS = 20  # a negation alone makes so short a text unlike its rival
_MAX_SIMPLE_SIZE = 80
_CONTEXT_CHARACTERS = 40

# The start of a word, which inflection leaves alone. Japanese endings are in hiragana, and skipped.
_LETTER = rf"(?:[^\W{UNSPACED}]|[{COMBINING_MARKS}ァ-ー])"
_STEM = re.compile(rf"([{HAN}])|([{HANGUL}])\w*|({_LETTER}{{1,4}}){_LETTER}*")
_CLAUSE = re.compile(r"[^.!?,;:\n。！？，、；؟،।]+.?")
# A negation in a question is mostly a tag or politeness, unless the question asks why.
_QUESTION = re.compile(r"(?:[?？؟]|か。)$")
_WHY = re.compile(
    r"why|warum|wieso|waarom|por ?qu[eéê]|pourquoi|perché|dlaczego|proč|почему|чому|neden|لماذا"
    r"|क्यों|为什么|為什麼|なぜ|どうして|왜"
)
# A negated verb mostly stays negated in translation, unlike an adjective. The verbs listed here
# are often translated by their opposite: "Don't worry" is "Tranquilo".
_VERB = (
    r"(?!forget|worry|hesitate|mention|mind|be\b|miss|give up|let|leave|know|care|matter|like"
    r"|wait|think|work|help|you)\w+ \w+ \w+"
)
_ENGLISH_PROHIBITION = re.compile(
    rf"(?:^(?:please,? )?(?:do not|don['’]t|never)|\bmust (?:not|never)) {_VERB}"
)
_ENGLISH_NEGATED_VERB = re.compile(
    rf"\b(?:(?:do|does|did|can?|could|will|wo|should|have|has) ?(?:not|n['’]t)|never) {_VERB}"
)


class Negations(NamedTuple):
    """The negations of a text. Its translation may have from `fewest` to `most`."""

    spans: list[Span]  # of the words that may be negations, in the lower-case prose
    fewest: int
    most: int

    def agrees_with(self, other: "Negations") -> bool:
        return self.fewest <= other.most and other.fewest <= self.most


def check(message: ParsedMessage, rows: Sequence[ParsedRow]) -> list[list[Note]]:
    """Reports each row that has fewer or more negations than the message, where that is certain."""
    if not negation_words.LANGUAGES.issuperset(map(base, message.request.pair)):
        return [[] for _ in rows]
    expected = _negations(message)
    rivals = [row for row in rows if _negations(row).agrees_with(expected)]

    def check_row(row: ParsedRow) -> list[Note]:
        found = _negations(row)
        if found.most < expected.fewest and _has_dropped_negation(row, rivals):
            return [Note("It leaves out a negation, so it may say the opposite.")]
        if found.fewest > expected.most and any(_has_extra_negation(row, each) for each in rivals):
            return [Note("It adds a negation, so it may say the opposite.")]
        return []

    return [check_row(row) for row in rows]


@once_per_text
def _lowercase_prose(text: ParsedText) -> str:
    return html.unescape(text.prose).lower()  # Some engines escape the apostrophe of "don't".


@once_per_text
def _negations(text: ParsedText) -> Negations:
    explicit, implicit, concord = negation_words.patterns(base(text.language))
    prose = _lowercase_prose(text)
    spans: list[Span] = []
    certain = possible = 0
    for clause in _CLAUSE.finditer(prose):
        particles = [match.span() for match in explicit.finditer(prose, *clause.span())]
        companions = [match.span() for match in concord.finditer(prose, *clause.span())]
        if not particles and not companions:
            continue
        spans += particles + companions
        count = len(particles) or 1
        if _is_optional(clause[0]):
            possible += count
        else:
            certain += count
    possible += len(implicit.findall(explicit.sub(" ", prose)))
    return Negations(spans, certain, certain + possible)


def _is_optional(clause: str) -> bool:
    """Whether the clause is a bare "No," or a question that may do without its negation."""
    if clause.strip(' ,.!¡"“') == "no":
        return True
    return bool(_QUESTION.search(clause)) and not _WHY.search(clause)


def _has_dropped_negation(row: ParsedRow, rivals: Sequence[ParsedRow]) -> bool:
    """Whether a row with fewer negations than the message is wrong, and no paraphrase."""
    message = row.message
    if base(message.language) == "en" and message.sentence_count == 1 and not _negations(row).most:
        if _ENGLISH_PROHIBITION.search(message.lowercase):
            return True
        is_simple = message.size < _MAX_SIMPLE_SIZE and "," not in message.prose
        has_negated_rival = any(_negations(rival).fewest for rival in rivals)
        if is_simple and has_negated_rival and _ENGLISH_NEGATED_VERB.search(message.lowercase):
            return True
    return any(_has_extra_negation(rival, row) for rival in rivals)


def _has_extra_negation(negated: ParsedRow, other: ParsedRow) -> bool:
    """Whether the rows are nearly equal, and `other` has the words around a negation without it."""
    text, other_text = _lowercase_prose(negated), _lowercase_prose(other)
    if len(text) > _MAX_PHRASE_CHARACTERS and fuzz.ratio(text, other_text) < _MIN_RIVAL_SIMILARITY:
        return False
    spans = _negations(negated).spans
    other_contexts = [_context(other_text, span, []) for span in _negations(other).spans]
    for span in spans:
        context = _context(text, span, spans)
        if context and context not in other_contexts and all(s in other_text for s in context):
            return True
    return False


def _context(text: str, span: Span, negations: list[Span]) -> list[str]:
    """Returns the stems of the words before and after a span, skipping other negations."""
    start, end = span
    skipped = {position for position, _ in negations}
    before = _STEM.finditer(text, max(0, start - _CONTEXT_CHARACTERS), start)
    after = _STEM.finditer(text, end, end + _CONTEXT_CHARACTERS)
    stems_before = ["".join(word.groups("")) for word in before if word.start() not in skipped]
    stems_after = ["".join(word.groups("")) for word in after if word.start() not in skipped]
    return stems_before[-1:] + stems_after[:1]
