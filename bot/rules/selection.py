"""Selection against the real examples, after Echizen-ya, Araki and others (ANLP 1997).

There, a source word and a target word are a true combination if a real example holds both. Here
they must also be aligned in it, and words that stand side by side must be a true combination too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

from bot.rules.induction import Example
from bot.rules.patterns import STRETCH, Rule, Tokens
from bot.text import words
from bot.text.word_alignment import STEM, Link, align

SURE = 0.3
USUALLY = 0.75  # a word that is aligned this often needs a counterpart
FIRM = 0.5  # the share of a word's links that makes one firm
STRAY = 0.1  # a link that makes up less of both words' links is chance
RARE = 3  # examples, below which alignment is a guess
KNOWN = 5  # examples that a word must be in before its absence somewhere means anything
MISSED = 1.0  # neighbours that were never seen are false if this many were to be expected

_EDGE = ""


class _Language:
    """One side of the real examples."""

    def __init__(
        self, sentences: Sequence[Tokens], aligned: Sequence[set[str]], firmly: Sequence[set[str]]
    ) -> None:
        self.seen = Counter(chain.from_iterable({_EDGE, *sentence} for sentence in sentences))
        self.aligned = Counter(chain.from_iterable(aligned))
        self._firmly = Counter(chain.from_iterable(firmly))
        self.adjacent = Counter(chain.from_iterable(pairwise(_edged(s)) for s in sentences))
        self._after: dict[str, set[str]] = defaultdict(set)
        self._before: dict[str, set[str]] = defaultdict(set)
        for left, right in self.adjacent:
            self._after[left].add(right)
            self._before[right].add(left)

    def needs_counterpart(self, word: str, bred: bool) -> bool:
        """A rare word may be a name, which breeding must not part from its translation."""
        if self.seen[word] < RARE:
            return bred
        return self._firmly[word] >= USUALLY * self.seen[word]

    def unseen(self, sentence: Tokens) -> list[tuple[str, str]]:
        return [
            pair for pair in pairwise(sentence) if not (STRETCH in pair or pair in self.adjacent)
        ]

    def could_adjoin(self, left: str, right: str) -> bool:
        """Whether `right` follows a word that shares some other follower with `left`."""
        if min(self.seen[left], self.seen[right]) < KNOWN:
            return True
        ours = self._after[left]
        return any(not ours.isdisjoint(self._after[other]) for other in self._before[right])


class Evidence:
    """What a set of real examples says about which words go together."""

    def __init__(self, examples: Sequence[Example]) -> None:
        pairs = [(_words(example.source), _words(example.target)) for example in examples]
        links = _one_to_one(align(pairs, SURE))
        self._links = dict(zip(examples, links, strict=True))
        self._together = Counter(chain.from_iterable(map(set, links)))
        firm = _firm(self._together)
        self._source, self._target = (
            _Language(
                [pair[side] for pair in pairs],
                [{link[side] for link in own} for own in links],
                [{link[side] for link in own if link in firm} for own in links],
            )
            for side in (0, 1)
        )
        self._forms: dict[str, list[str]] = defaultdict(list)
        for source, target in filter(self._is_true, self._together):
            self._forms[source].append(target)
        self._stems = {(s[:STEM], t[:STEM]) for s in self._forms for t in self._forms[s]}

    def places(self, example: Example) -> dict[Link, tuple[int, int]]:
        """Where each of a real example's aligned words is, on both sides."""
        source, target = ([token.lower() for token in side] for side in example[:2])
        return {
            (s, t): (source.index(s), target.index(t))
            for s, t in self._links[example]
            if source.count(s) == 1 == target.count(t)
        }

    def supports(self, rule: Rule, bred: bool) -> bool:
        source, target = _words(rule.source), _words(words.tokens(rule.target))
        true = [(s, t) for s in source for t in target if t in self._forms.get(s, ())]
        # Any form of a word will do as its counterpart.
        akin = [(s, t) for s in source for t in target if (s[:STEM], t[:STEM]) in self._stems]
        for side, (language, own) in enumerate(((self._source, source), (self._target, target))):
            alone = set(own) - {link[side] for link in akin} - {STRETCH}
            unseen = language.unseen(own if rule.is_word else _edged(own))
            if any(language.needs_counterpart(word, bred) for word in alone):
                return False
            if not all(language.could_adjoin(*pair) for pair in unseen):
                return False
        return not any(self._disagree(*pair, true) for pair in self._target.unseen(target))

    def _is_true(self, link: Link) -> bool:
        rarer = min(self._source.aligned[link[0]], self._target.aligned[link[1]])
        return self._together[link] > STRAY * rarer

    def _disagree(self, left: str, right: str, true: Sequence[Link]) -> bool:
        """Whether real examples keep to another form of one word beside the other: der Katze."""
        adjacent = self._target.adjacent
        for source, target in true:
            if target in (left, right):
                pairs = [(f, right) if target == left else (left, f) for f in self._forms[source]]
                share = self._together[source, target] / self._source.aligned[source]
                if share * sum(adjacent[pair] for pair in pairs) >= MISSED:
                    return True
        return False


def _one_to_one(aligned: Sequence[Iterable[Link]]) -> list[list[Link]]:
    """Where words compete for a counterpart, the one that is most its own gets it."""
    together = Counter(chain.from_iterable(aligned))
    sources = Counter(source for source, _ in together.elements())
    claim = {link: times / sources[link[0]] for link, times in together.items()}
    winners = ({t: s for s, t in sorted(links, key=claim.__getitem__)} for links in aligned)
    return [[(s, t) for t, s in won.items()] for won in winners]


def _firm(together: Counter[Link]) -> set[Link]:
    """The links that make up much of either word's. A helper such as “does” has none."""
    sources, targets = (Counter(link[side] for link in together.elements()) for side in (0, 1))
    return {(s, t) for (s, t), n in together.items() if n >= FIRM * min(sources[s], targets[t])}


def _words(tokens: Sequence[str]) -> Tokens:
    return tuple(token.lower() for token in tokens if token[0].isalpha() or token == STRETCH)


def _edged(sentence: Tokens) -> Tokens:
    return (_EDGE, *sentence, _EDGE)
