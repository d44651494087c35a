"""Selection: removes the induced rules that the real examples speak against.

It follows Echizen-ya, Araki and others (ANLP 1997), who accept a source word with a target word
if a real example has both. Here the two must also be aligned in it, and words that stand side by
side in the rule must be plausible neighbours.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise, product

from bot.rules.alignment import AlignedExample, lower_words
from bot.rules.patterns import Rule
from bot.rules.tokenising import Tokens
from bot.rules.variables import GAP
from bot.text import words
from bot.text.word_alignment import Link, stem

# A link's strength is its share of all links of the rarer of its two words.
MAX_CHANCE_STRENGTH = 0.1  # a link that is no stronger is put down to chance
STRONG_LINK = 0.5  # an auxiliary such as “does” has no link this strong

USUALLY_TRANSLATED = 0.75  # the share of a word's examples in which it has a strong link
MIN_EXAMPLES_FOR_LINKS = 3  # with fewer, a word's alignment is a guess
MIN_EXAMPLES_FOR_BIGRAMS = 5  # with fewer, it means nothing that a word was never seen somewhere
MIN_EXPECTED_BIGRAMS = 1.0  # an unseen bigram is wrong if it was to be expected this often

_BOUNDARY = ""  # stands before a sentence's first word and after its last

Bigram = tuple[str, str]


class Selector:
    """Judges rules by the word translations and bigrams of a set of real examples."""

    def __init__(self, examples: Sequence[AlignedExample]) -> None:
        self._link_counts = Counter(link for example in examples for link in example.links)
        strong = _strong_links(self._link_counts)
        self._source = _LanguageStatistics()
        self._target = _LanguageStatistics()
        for example in examples:
            strong_links = [link for link in example.links if link in strong]
            self._source.add(example.source_words, _sources(example.links), _sources(strong_links))
            self._target.add(example.target_words, _targets(example.links), _targets(strong_links))

        self._translations: dict[str, list[str]] = defaultdict(list)
        self._linked_stems: set[Link] = set()
        for (source, target), count in self._link_counts.items():
            rarer = min(self._source.linked[source], self._target.linked[target])
            if count > MAX_CHANCE_STRENGTH * rarer:
                self._translations[source].append(target)
                self._linked_stems.add((stem(source), stem(target)))

    def accepts(self, rule: Rule, *, from_offspring: bool) -> bool:
        """Whether no word of the rule lacks its translation or has an implausible neighbour."""
        source = lower_words(rule.source)
        target = lower_words(words.tokens(rule.target))
        # Any inflected form of a word will do as its translation.
        links = [
            (word, translation)
            for word, translation in product(source, target)
            if (stem(word), stem(translation)) in self._linked_stems
        ]
        for language, sentence, linked in (
            (self._source, source, _sources(links)),
            (self._target, target, _targets(links)),
        ):
            unlinked = set(sentence) - linked - {GAP}
            if any(language.needs_translation(word, from_offspring) for word in unlinked):
                return False
            if not language.is_plausible(sentence if rule.is_word_rule else _bounded(sentence)):
                return False
        unseen = self._target.unseen_bigrams(target)
        return not any(self._breaks_agreement(bigram, source) for bigram in unseen)

    def _breaks_agreement(self, bigram: Bigram, source: Tokens) -> bool:
        """Whether the examples keep to another translation of one of an unseen bigram's words.

        “der Katze” is wrong if they translate “the” as “die” before “Katze”.
        """
        left, right = bigram
        for word in source:
            translations = self._translations.get(word, [])
            for translation in translations:
                if translation == left:
                    alternatives = [(other, right) for other in translations]
                elif translation == right:
                    alternatives = [(left, other) for other in translations]
                else:
                    continue
                probability = self._link_counts[word, translation] / self._source.linked[word]
                occasions = sum(self._target.bigrams[other] for other in alternatives)
                if probability * occasions >= MIN_EXPECTED_BIGRAMS:
                    return True
        return False


class _LanguageStatistics:
    """Counts of the words and bigrams in one language of the examples."""

    def __init__(self) -> None:
        self.bigrams: Counter[Bigram] = Counter()
        # For each word, the examples in which it occurs, has a link, and has a strong link.
        self._occurring: Counter[str] = Counter()
        self.linked: Counter[str] = Counter()
        self._strongly_linked: Counter[str] = Counter()
        self._followers: dict[str, set[str]] = defaultdict(set)
        self._predecessors: dict[str, set[str]] = defaultdict(set)

    def add(self, sentence: Tokens, linked: set[str], strongly_linked: set[str]) -> None:
        """Counts one example's sentence, given those of its words that have links."""
        self._occurring.update({_BOUNDARY, *sentence})
        self.linked.update(linked)
        self._strongly_linked.update(strongly_linked)
        for left, right in pairwise(_bounded(sentence)):
            self.bigrams[left, right] += 1
            self._followers[left].add(right)
            self._predecessors[right].add(left)

    def needs_translation(self, word: str, from_offspring: bool) -> bool:
        """Whether a rule is wrong if it has this word and no translation of it."""
        if self._occurring[word] < MIN_EXAMPLES_FOR_LINKS:
            # It may be a name, which a genetic operator has parted from its translation.
            return from_offspring
        return self._strongly_linked[word] >= USUALLY_TRANSLATED * self._occurring[word]

    def is_plausible(self, sentence: Tokens) -> bool:
        """Whether each bigram occurs in the examples, or is analogous to one that does."""
        return all(self._has_analogy(*bigram) for bigram in self.unseen_bigrams(sentence))

    def unseen_bigrams(self, sentence: Tokens) -> list[Bigram]:
        bigrams = pairwise(sentence)
        return [bigram for bigram in bigrams if GAP not in bigram and bigram not in self.bigrams]

    def _has_analogy(self, left: str, right: str) -> bool:
        """Whether `right` follows some word that has a follower in common with `left`."""
        if min(self._occurring[left], self._occurring[right]) < MIN_EXAMPLES_FOR_BIGRAMS:
            return True
        followers = self._followers[left]
        others = self._predecessors[right]
        return any(not followers.isdisjoint(self._followers[other]) for other in others)


def _strong_links(link_counts: Counter[Link]) -> set[Link]:
    source_counts = Counter(source for source, _ in link_counts.elements())
    target_counts = Counter(target for _, target in link_counts.elements())
    return {
        (source, target)
        for (source, target), count in link_counts.items()
        if count >= STRONG_LINK * min(source_counts[source], target_counts[target])
    }


def _sources(links: Iterable[Link]) -> set[str]:
    return {source for source, _ in links}


def _targets(links: Iterable[Link]) -> set[str]:
    return {target for _, target in links}


def _bounded(sentence: Tokens) -> Tokens:
    return (_BOUNDARY, *sentence, _BOUNDARY)
