"""Chooses which stored translations of this very text are offered again, and how strongly."""

from collections.abc import Sequence

from bot.notes import Note
from bot.ranking.drafts import LearnedRow, Priority
from bot.records import MEMORY, Candidate, Kind, Phrase, Request
from bot.text.words import normalise_spacing

MAX_MATCHES = 3


def choose(
    request: Request, user: int, phrases: Sequence[Phrase], candidates: Sequence[Candidate]
) -> list[LearnedRow]:
    """Returns the matches to offer the user, highest priority first. Takes phrases newest first.

    A phrase whose source differs in letter case counts only if the engines' `candidates` show
    that case makes no difference.
    """
    answers = [candidate for candidate in candidates if candidate.kind is Kind.ENGINE]
    text = normalise_spacing(request.text)
    latest: dict[tuple[bool, int, Priority], LearnedRow] = {}
    for phrase in phrases:
        source = normalise_spacing(phrase.source)
        if source == text:
            wording = phrase.target
        elif source.casefold() == text.casefold() and _case_is_irrelevant(phrase, answers):
            wording = _in_the_engines_case(phrase.target, answers)
        else:
            continue
        priority, reason = _priority(request, user, phrase, same_case=source == text)
        # However often someone picked, only their latest choice counts.
        author = (phrase.origin == "import", phrase.user, priority)
        latest.setdefault(author, LearnedRow(Candidate(wording, MEMORY), priority, reason))
    return sorted(latest.values(), key=lambda row: -row.priority)[:MAX_MATCHES]


def _priority(
    request: Request, user: int, phrase: Phrase, same_case: bool
) -> tuple[Priority, Note]:
    if phrase.origin == "import":
        priority = Priority.IMPORTED if same_case else Priority.IMPORTED_IN_OTHER_CASE
        return priority, Note("This is the translation in your imported phrases.")
    if phrase.user != user:
        return Priority.NONE, Note("Someone else in this chat chose this.")
    if phrase.formality not in ("default", request.formality):
        return Priority.NONE, Note("You chose this under another formality setting.")
    priority = Priority.OWN_PICK if same_case else Priority.OWN_PICK_IN_OTHER_CASE
    return priority, Note("You chose this last time.")


def _case_is_irrelevant(phrase: Phrase, answers: Sequence[Candidate]) -> bool:
    """Whether at least half the engines give the stored translation, or what they gave then.

    This lets "thanks" match "Thanks", but not "US" match "us".
    """
    earlier = {label: _folded(row.text) for row in phrase.shown for label in row.labels}

    def is_unchanged(answer: Candidate) -> bool:
        text = _folded(answer.text)
        if text == _folded(phrase.target):
            return True
        if answer.label in earlier:
            return text == earlier[answer.label]
        return text in earlier.values()

    unchanged = sum(map(is_unchanged, answers))
    return unchanged > 0 and 2 * unchanged >= len(answers)


def _in_the_engines_case(target: str, answers: Sequence[Candidate]) -> str:
    alike = [answer.text for answer in answers if _folded(answer.text) == _folded(target)]
    if alike and target not in alike:
        return alike[0]
    return target


def _folded(text: str) -> str:
    return normalise_spacing(text).casefold()
