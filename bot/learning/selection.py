"""Selection against the real examples, after Echizen-ya, Araki and others (ANLP 1997)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise

from bot.learning.alignment import Link, align
from bot.learning.induction import Example
from bot.learning.patterns import STRETCH, Rule, Tokens
from bot.text import words

SURE = 0.3
USUALLY = 0.6
RARE = 0.1
EXPECTED = 1.0


class Evidence:
    """What a set of real examples says about which words go together."""

    def __init__(self, examples: Sequence[Example]) -> None:
        pairs = [(_words(example.source), _words(example.target)) for example in examples]
        self._links = dict(zip(examples, align(pairs, SURE), strict=True))
        self._together = Counter(chain.from_iterable(map(set, self._links.values())))
        self._adjacent = Counter(chain.from_iterable(pairwise(target) for _, target in pairs))
        self._seen = [Counter(chain.from_iterable(set(p[side]) for p in pairs)) for side in (0, 1)]
        self._linked = [
            Counter(chain.from_iterable({l[side] for l in links} for links in self._links.values()))
            for side in (0, 1)
        ]
        self._renderings: dict[str, list[str]] = defaultdict(list)
        for (source, target), count in self._together.items():
            if count >= RARE * self._linked[0][source]:
                self._renderings[source].append(target)

    def places(self, example: Example) -> dict[Link, tuple[int, int]]:
        """Where each of a real example's linked words is, on both sides."""
        target = [segment.lower() for segment in example.target]
        return {
            (s, t): (example.source.index(s), target.index(t))
            for s, t in self._links[example]
            if example.source.count(s) == 1 == target.count(t)
        }

    def supports(self, rule: Rule) -> bool:
        source, target = _words(rule.source), _words(words.tokens(rule.target))
        true = [(s, t) for s in source for t in target if self._is_true(s, t)]
        return self._complete(source, target, true) and self._fluent(target, true)

    def _is_true(self, source: str, target: str) -> bool:
        rarer = min(self._linked[0][source], self._linked[1][target])
        return self._together[source, target] > RARE * rarer

    def _complete(self, source: Tokens, target: Tokens, true: list[Link]) -> bool:
        """Every word that usually has a counterpart has one here."""
        for side, tokens in enumerate((source, target)):
            for word in set(tokens) - {link[side] for link in true} - {STRETCH}:
                if self._linked[side][word] >= USUALLY * self._seen[side][word]:
                    return False
        return True

    def _fluent(self, target: Tokens, true: list[Link]) -> bool:
        """No two neighbours that real examples have only in another form or order."""
        for left, right in pairwise(target):
            if self._adjacent[left, right] or STRETCH in (left, right):
                continue
            seen = self._seen[1]
            expected = 0.0
            for s, t in true:
                forms = self._renderings[s]
                share = self._together[s, t] / self._linked[0][s]
                if t == left:
                    expected = max(expected, share * sum(self._adjacent[f, right] for f in forms))
                if t == right:
                    expected = max(expected, share * sum(self._adjacent[left, f] for f in forms))
            if expected >= EXPECTED:
                return False
        return True


def _words(tokens: Sequence[str]) -> Tokens:
    return tuple(token.lower() for token in tokens if token[0].isalpha() or token == STRETCH)
