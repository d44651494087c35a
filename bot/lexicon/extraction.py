"""Extracts links between words from phrases, by aligning them and counting the alignments."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from bot.lexicon import vocabulary
from bot.lexicon.links import Link
from bot.text import chunks
from bot.text.word_alignment import align
from bot.text.words import sentences

MIN_LIKELIHOOD = 0.2  # of an alignment that is counted
MAX_SENTENCE_WORDS = 60
MAX_TRANSLATIONS = 20  # that are kept for one word
SHORTEST_EXAMPLE_CHARACTERS = 20  # a shorter phrase is no better as an example
LONG_PHRASE_CHARACTERS = 80  # a longer phrase is aligned sentence by sentence

_WordPair = tuple[str, str]  # a source's word and a target's


class PhraseTexts(NamedTuple):
    """As much of a stored phrase as the lexicon needs."""

    id: int
    source: str
    target: str


def extract(phrases: Sequence[PhraseTexts]) -> tuple[list[Link], list[Link]]:
    """Returns the links from the sources' words, and those from the targets' words."""
    phrase_ids, source_sentences, target_sentences = [], [], []
    # A link's last phrase becomes its example, and a short one is the easiest to read.
    for phrase in sorted(phrases, key=_length_as_example, reverse=True):
        for source, target in _sentence_pairs(phrase):
            source_words, target_words = vocabulary.split(source), vocabulary.split(target)
            if max(len(source_words), len(target_words)) <= MAX_SENTENCE_WORDS:
                phrase_ids.append(phrase.id)
                source_sentences.append(source_words)
                target_sentences.append(target_words)
    sources, targets = _Side(source_sentences), _Side(target_sentences)
    alignments = _Alignments(phrase_ids, sources, targets)
    return (
        _links(alignments, sources, targets, backward=False),
        _links(alignments, targets, sources, backward=True),
    )


class _Side:
    """The sentences in one language, normalised, with each word's count and usual spelling."""

    def __init__(self, written: list[list[str]]) -> None:
        normalised = {word: vocabulary.normalise(word) for word in set(chain(*written))}
        self.sentences = [[normalised[word] for word in sentence] for sentence in written]
        self.uses = Counter(chain.from_iterable(map(set, self.sentences)))
        # A capital at the start of a sentence says nothing about the word.
        spellings = Counter(chain.from_iterable(sentence[1:] for sentence in written))
        self.usual_spelling: dict[str, str] = {}
        for spelling, _ in spellings.most_common():
            self.usual_spelling.setdefault(normalised[spelling], spelling)


class _Alignments:
    """How often and how surely each two words are aligned, and the last phrase where they are."""

    def __init__(self, phrase_ids: list[int], sources: _Side, targets: _Side) -> None:
        self.uses: Counter[_WordPair] = Counter()
        self.weights: dict[_WordPair, float] = defaultdict(float)
        self.examples: dict[_WordPair, int] = {}
        sentence_pairs = list(zip(sources.sentences, targets.sentences, strict=True))
        aligned = align(sentence_pairs, MIN_LIKELIHOOD)
        for phrase_id, likelihoods in zip(phrase_ids, aligned, strict=True):
            self.uses.update(likelihoods.keys())
            for word_pair, likelihood in likelihoods.items():
                self.weights[word_pair] += likelihood
                self.examples[word_pair] = phrase_id
        without_numbers = filter(_start_with_letters, self.weights)
        self.strongest_first = sorted(without_numbers, key=self.weights.__getitem__, reverse=True)


def _links(
    alignments: _Alignments, words: _Side, translations: _Side, *, backward: bool
) -> list[Link]:
    """Returns the strongest links of each word on one side, in the order of the words."""
    by_word: dict[str, list[Link]] = defaultdict(list)
    for word_pair in alignments.strongest_first:
        word, translation = reversed(word_pair) if backward else word_pair
        if len(by_word[word]) < MAX_TRANSLATIONS:
            link = Link(
                word,
                translations.usual_spelling.get(translation, translation),
                alignments.uses[word_pair],
                alignments.weights[word_pair],
                words.uses[word],
                translations.uses[translation],
                alignments.examples[word_pair],
            )
            by_word[word].append(link)
    return [link for word in sorted(by_word) for link in by_word[word]]


def _length_as_example(phrase: PhraseTexts) -> int:
    return max(len(phrase.source), SHORTEST_EXAMPLE_CHARACTERS)


def _sentence_pairs(phrase: PhraseTexts) -> list[tuple[str, str]]:
    """Returns a long phrase's sentences, if its two sides correspond. Otherwise it stays in one."""
    if len(phrase.source) > LONG_PHRASE_CHARACTERS:
        sources, targets = sentences(phrase.source), sentences(phrase.target)
        if len(sources) > 1 and chunks.correspond(sources, targets):
            return list(zip(sources, targets, strict=True))
    return [(phrase.source, phrase.target)]


def _start_with_letters(word_pair: _WordPair) -> bool:
    source_word, target_word = word_pair
    return source_word[0].isalpha() and target_word[0].isalpha()
