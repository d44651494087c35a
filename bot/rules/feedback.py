"""Compares a pick with the rows that were shown, to see what the user kept and changed."""

from collections.abc import Iterable, Iterator

from rapidfuzz.fuzz import ratio

from bot.records import Kind, Phrase, Request, Row
from bot.rules import recombination, rewrites, templates
from bot.rules.fitness import RuleId
from bot.rules.matching import Applications
from bot.rules.recombination import TranslatedChunk
from bot.rules.rewrites import Outcome
from bot.rules.tokenising import looks_like_name
from bot.text import passages
from bot.text.words import words


def rules_were_shown(pick: Phrase) -> bool:
    return any(map(_is_by_rules, pick.shown))


def rule_uses(pick: Phrase, applications: Applications) -> Iterator[tuple[RuleId, bool]]:
    """Yields each rule that translated a chunk of the pick's source, and whether it was right.

    It was right if the pick has its words, and wrong if the pick is closest to a row that is not
    the rules'. If the user edited the rules' row, the rules whose words are gone are left out.
    """
    closest_row = max(pick.shown, key=lambda row: ratio(row.text, pick.target))
    for chunk in _chunks_by_rules(pick, applications):
        if chunk.application is None:
            continue
        # Joining the chunks may have changed the first letter's case and the final punctuation.
        is_right = chunk.text.strip()[1:-1] in pick.target
        if is_right or not _is_by_rules(closest_row):
            yield chunk.application.rule.rule_id, is_right
            if chunk.application.word_rule:
                yield chunk.application.word_rule.rule_id, is_right


def edit_outcomes(pick: Phrase) -> dict[str, Outcome]:
    """Returns what became of each n-gram of the best engine's row in the pick.

    Replacements are left out if they are another engine's words or bring in a name.
    """
    engine_text = best_engine_text(pick)
    if engine_text is None:
        return {}
    # Choosing between engines is a matter for the ranking: it changes no words.
    is_own_wording = pick.origin == "edit" or any(
        row.text == pick.target and not _is_by_engine(row) for row in pick.shown
    )
    names = set(filter(looks_like_name, words(pick.source)))
    outcomes = {}
    for old, new in rewrites.outcomes(engine_text, pick.target).items():
        if new is None or new == old or (is_own_wording and not _adds_name(old, new, names)):
            outcomes[old] = new
    return outcomes


def unedited_targets(phrases: Iterable[Phrase]) -> set[str]:
    """Returns the targets of the templates that only ever came from taking the best engine row."""
    unedited: set[str] = set()
    others: set[str] = set()
    for phrase in phrases:
        if len(phrase.source) > templates.MAX_CHUNK_CHARACTERS:
            continue
        targets = {template.target for template in templates.from_phrase(phrase)}
        if phrase.target == best_engine_text(phrase):
            unedited |= targets
        else:
            others |= targets
    return unedited - others


def removed_words(pick: Phrase) -> set[str]:
    """Returns the words of the best engine's row that the pick lacks, in lower case."""
    engine_text = best_engine_text(pick) or ""
    return set(words(engine_text.lower())).difference(words(pick.target.lower()))


def best_engine_text(pick: Phrase) -> str | None:
    return next((row.text for row in pick.shown if _is_by_engine(row)), None)


def _chunks_by_rules(pick: Phrase, applications: Applications) -> list[TranslatedChunk]:
    """Returns how the rules translate the pick's source as a whole, or else each sentence."""
    engine_text = best_engine_text(pick)
    whole = recombination.translate(Request(pick.source, pick.pair), applications, engine_text)
    if recombination.applications_in(whole):
        return whole
    sentences = map(str.strip, passages.split(pick.source, pick.pair.source))
    requests = [Request(sentence, pick.pair) for sentence in sentences]
    return [each for one in requests for each in recombination.translate(one, applications, None)]


def _adds_name(old: str, new: str, names: set[str]) -> bool:
    return any(name in new and name.lower() not in old.lower() for name in names)


def _is_by_rules(row: Row) -> bool:
    return Kind.RULES in row.kinds


def _is_by_engine(row: Row) -> bool:
    return bool(row.kinds - {Kind.MEMORY, Kind.RULES})
