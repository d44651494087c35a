"""Removes what a language model puts around its answer: reasoning, quotes and Markdown."""

import regex

from bot.engines.postprocessing import clean
from bot.text import spans

MAX_PLAIN_CHARACTERS = 1_500

# Such as <think>, </Thought> and <seed:think>, or Mistral's [THINK].
_REASONING_TAG = regex.compile(
    r"<(?P<slash>/?)(?:\w{1,20}:)?(?P<name>(?i:think(?:ing)?|thoughts?|reasoning|reflection|scratchpad))>"
    r"|\[(?P<slash>/?)(?P<name>THINK)\]"
)
_QUOTATION_MARK = regex.compile(r"\p{Quotation_Mark}")
_APOSTROPHE = regex.compile(r"(?<=\w)['’](?=\w)")
_LEADING_PUNCTUATION = regex.compile(r"\W*")
_TRAILING_PUNCTUATION = regex.compile(r"\W*", regex.REVERSE)
_MARKDOWN = regex.compile(r"\*\*|`|^#+ ", regex.MULTILINE)


def without_reasoning(answer: str, source: str) -> str:
    """Returns the answer without its blocks of reasoning. Tags that the source has are kept."""
    senders_tags = {tag["name"].lower() for tag in _REASONING_TAG.finditer(source)}
    kept: list[str] = []
    position = 0
    open_tag = None
    for tag in _REASONING_TAG.finditer(answer):
        name = tag["name"].lower()
        if name in senders_tags or open_tag not in (None, name):
            continue
        if tag["slash"]:
            if not open_tag:  # some servers put the opening tag into the prompt
                kept.clear()
            open_tag = None
            position = tag.end()
        elif not open_tag:
            kept.append(answer[position : tag.start()])
            open_tag = name
    if not open_tag:
        kept.append(answer[position:])
    return "".join(kept)


def without_added_quotes(answer: str, source: str) -> str:
    """Returns the answer without a pair of quotation marks around it that the source lacks."""
    quoted = answer.strip()
    if _is_one_quotation(quoted) and _count_outer_marks(quoted) > _count_outer_marks(source):
        return quoted[1:-1]
    return answer


def as_plain_text(answer: str) -> str:
    """Returns the start of the answer, without Markdown, blank lines, links or mentions.

    The model was shown no link, so any in its answer is invented, and Telegram would make it live.
    """
    text = answer.strip().encode(errors="replace").decode()  # JSON allows lone surrogates
    if len(text) > MAX_PLAIN_CHARACTERS:
        text = text[: MAX_PLAIN_CHARACTERS - 1] + "…"
    text = spans.ADDRESS.sub("…", _MARKDOWN.sub("", clean(text, source="")))
    return "\n".join(line.strip() for line in text.splitlines() if line.strip())


def _is_one_quotation(text: str) -> bool:
    """Whether the first character opens a quotation that only the last one closes."""
    if len(text) < len('""'):
        return False
    opening = text[0]
    closing = text[-1]
    if not (_QUOTATION_MARK.match(opening) and _QUOTATION_MARK.match(closing)):
        return False
    before, inner_mark, _ = _APOSTROPHE.sub("", text[1:-1]).partition(closing)
    if not inner_mark:
        return True
    if opening == closing:  # a straight mark opens a quotation if it starts a word
        return not before[-1:].strip()
    return opening in before


def _count_outer_marks(text: str) -> int:
    """Returns the number of quotation marks before the text's first word and after its last."""
    edges = [_LEADING_PUNCTUATION.match(text), _TRAILING_PUNCTUATION.match(text)]
    return sum(len(_QUOTATION_MARK.findall(edge[0])) for edge in edges if edge)
