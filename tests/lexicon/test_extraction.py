from hypothesis import given, settings
from hypothesis import strategies as st

from bot.lexicon.extraction import PhraseTexts, extract

WORDS = ["Ok", "Anna", "the", "tea", "I", "İ", "ß", "好", "です", "4711", "1,5", "A-1"]
PROTECTED_SPANS = ["`a b`", "@bo", "https://a.example/1", "😅"]
ODD_CHARACTERS = ["\ufdd0", "\ufdd2", "\u0301", "\x1c", "\xa0", "{0}", "\n"]
SEPARATORS = [" ", " ", " ", " ", ". ", ", ", "!", "?", "。", "-", "'"]

pieces = st.sampled_from(WORDS + PROTECTED_SPANS + ODD_CHARACTERS + SEPARATORS)
texts = st.lists(pieces, min_size=1, max_size=9).map("".join).map(str.strip).filter(bool)


@settings(max_examples=300)
@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=3), texts)
def test_any_text_gives_links_whose_counts_are_consistent(pairs, ending):
    pairs += [(f"{source} {ending}", f"{target} {ending}") for source, target in pairs]
    forward, backward = extract([PhraseTexts(n, *pair) for n, pair in enumerate(pairs)])
    for link in forward + backward:
        assert 0 < link.uses <= min(link.word_uses, link.translation_uses)
        assert link.example in range(len(pairs))
