"""Adapts a stored translation to a sentence that differs in numbers, names or punctuation."""

from collections.abc import Callable

from bot.records import Phrase
from bot.rules import agreement, feedback, patterns, templates, variables
from bot.rules.patterns import Rule
from bot.rules.tokenising import TokenisedText, tokenise
from bot.rules.wordings import Wording
from bot.text.words import normalise_spacing


def could_match(stored_sentence: str, sentence: str) -> bool:
    """Whether two sentences differ at most in numbers, names, punctuation and case."""
    stored, new = tokenise(stored_sentence), tokenise(sentence)
    return stored.masked == new.masked or _without_names(stored) == _without_names(new)


def adapt(
    phrase: Phrase,
    example: tuple[str, str],
    sentence: str,
    engine_text: str | None,
    is_deleted: Callable[[Rule], bool],
) -> Wording | None:
    """Returns the translation of the sentence, given one of the phrase's with its translation.

    There is none if the example has a detail that can't be exchanged, or its rule was deleted.
    """
    source, target = example
    text = tokenise(sentence)
    found = list(templates.from_example(source, target, phrase.id))
    if not found and normalise_spacing(source) == normalise_spacing(sentence):
        return _wording(target, phrase, target)
    for template in found:
        bindings = patterns.match(template.source, text)
        if not bindings or is_deleted(template):
            continue
        other_names = [name for name in bindings.names if name not in source]
        # A capitalised word that the engine translates, such as “Monday”, is no name.
        if not all(name in (engine_text or name) for name in other_names):
            continue
        filled = variables.fill(
            template.target, bindings.copies, variables.final_punctuation(sentence)
        )
        filled = variables.in_number_format_of(engine_text or "", filled, bindings.copies)
        filled = agreement.with_engine_endings(filled, bindings, engine_text or "")
        return _wording(filled, phrase, target)._replace(names=bindings.names)
    return None


def _wording(text: str, phrase: Phrase, stored_text: str) -> Wording:
    user = None if phrase.origin == "import" else phrase.user
    is_typed = stored_text not in (feedback.best_engine_text(phrase) or "")
    return Wording(text, phrase.id, user, is_typed, is_excerpt=stored_text != phrase.target)


def _without_names(text: TokenisedText) -> tuple[str, ...]:
    return patterns.with_name_variables(text, text.name_spans(start=1))
