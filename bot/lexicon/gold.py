"""Makes a gold standard from a dictionary: the entries that a corpus could have taught."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

from bot.lexicon import vocabulary
from bot.lexicon.extraction import PhraseTexts
from bot.lexicon.routes import Routes
from bot.records import Pair, Phrase
from bot.text.words import normalise_spacing

MIN_PHRASES = 5  # that a word must be in

Dictionary = Mapping[str, set[str]]  # each word's translations, all normalised


def dictionary_of(entries: Iterable[Phrase]) -> Dictionary:
    """Returns the dictionary whose entries are those phrases."""
    dictionary = defaultdict(set)
    for entry in entries:
        word = vocabulary.normalise(normalise_spacing(entry.source))
        translation = vocabulary.normalise(normalise_spacing(entry.target))
        dictionary[word].add(translation)
    return dict(dictionary)


def standard(
    dictionary: Dictionary,
    pair: Pair,
    routes: Routes,
    read_phrases: Callable[[str], Iterable[PhraseTexts]],
) -> dict[str, dict[str, int]]:
    """Returns the words to test, each with its right translations and their counts in the corpus.

    A word is tested if it is in enough phrases, and the corpus has a right translation of it.
    `read_phrases` yields the phrases of a direction.
    """
    phrases_with_word: Counter[str] = Counter()
    target_counts: Counter[str] = Counter()
    for edge in routes.edges:
        has_words, has_translations = edge.starts_at(pair.source), edge.ends_at(pair.target)
        for _, source, target in read_phrases(edge.direction):
            if edge.backward:
                source, target = target, source
            if has_words:
                phrases_with_word.update(set(_words(source)))
            if has_translations:
                target_counts.update(_words(target))
    tested = {}
    for word, translations in dictionary.items():
        counts = {each: target_counts[each] for each in translations if each in target_counts}
        if counts and phrases_with_word[word] >= MIN_PHRASES:
            tested[word] = counts
    return tested


def _words(text: str) -> list[str]:
    return vocabulary.split(vocabulary.normalise(text))
