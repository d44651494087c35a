"""Names that a rule would carry from the message that taught it into another."""

from collections.abc import Iterator

import regex

from bot.rules.patterns import is_name
from bot.text import chunks, languages, spans

SHORT_CLAUSE = 4  # words
LONGEST_ACRONYM = 3


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_CAPITALISE_NOUNS = ("de", "lb", "gsw")
_TITLES = _set("""
    herr herrn frau hr fr familie dr prof mr mrs ms miss sr sra srta señor señora m mme monsieur
    madame sig pan pani السيد السيدة מר גברת श्री श्रीमती آقای خانم
""")
_GREETINGS = _set("""
    hallo hi hey moin servus liebe lieber sehr guten hello dear hola buenos buenas estimado estimada
    querido querida bonjour bonsoir salut cher chère привет здравствуйте здравствуй добрый уважаемый
    уважаемая ciao salve buongiorno olá oi hoi hej cześć witam merhaba привіт
""")
# What is set off by a comma as a name is, or comes right before one.
_COURTESIES = _GREETINGS | _set("""
    ja nein ok okay oh ah ach also nun na gut super toll prima perfekt großartig wunderbar klar
    sicher natürlich genau richtig gern gerne bitte danke dank entschuldigung entschuldige sorry
    verstanden tschüss bis willkommen morgen tag abend grüße gott moment problem ordnung
    appetit grüezi genial selbstverständlich leider übrigens yes no well
    sure great thanks please sí vale claro bueno perfecto gracias oui non merci d'accord pardon да
    нет хорошо конечно отлично спасибо извините пожалуйста
""")
_POLITE = regex.compile(
    r"sie|ihnen|ihr(?:e[mnrs]?)?|du|di(?:r|ch)|dein\w*|usted(?:es)?|ud|lei|в[ыи]|ва[смш]\w{0,3}"
)
# In German, a noun follows an article or an adjective, and a name does not.
_BEFORE_NOUN = regex.compile(r"\w+e[mnrs]?|[dkms]?ein|ihr|das|[ai]m|zu[mr]?|in|auf|viel|\d.*")
_BEFORE_NAME = ("von", "für", "an")

_WORD = regex.compile(r"\w+(?:['’]\w+)*")
_CLAUSE = regex.compile(r"(?:(?i:\b\L<titles>\.)|[^.,;:!?…\n，、。！？])+", titles=_TITLES)
_HONOURED = regex.compile(
    r"(\w{1,2} ?)(?<!客|皆|みな|たく|疲れ|苦労|[同仕模多各]|고객|손|선생|날|们|位)"
    r"(様|さま|さん|ちゃん|殿|先生|女士|小姐|님|씨| जी\b)"
)
_ADDRESS = regex.compile(r"[^,!?\n，、。！？]{1,40}(?:[,!]\s+|[，、！]\s*)(?=\w)")


class Strangers:
    """Finds what is written as a name is, and is in none of the known texts."""

    def __init__(self, language: str, *known: str) -> None:
        self._nouns = languages.base(language) in _CAPITALISE_NOUNS
        self._text = "\n".join(known)
        self._words = set(_WORD.findall(self._text.lower()))

    def within(self, text: str) -> set[str]:
        for start, end in reversed(spans.protected(text)):
            text = f"{text[:start]}0{text[end:]}"
        found = {
            name
            for name, honorific in _HONOURED.findall(text)
            if name.strip() not in self._text and name[-1] + honorific not in self._text
        }
        for clause in _CLAUSE.finditer(text):
            start, end = clause.span()
            before, after = text[start - 1 : start], text[end : end + 1]
            names = self._names(_WORD.findall(clause[0]), before == ",", after == ",")
            found.update(name for name in names if self._is_unknown(name.lower()))
        return found

    def unaddressed(self, text: str, source: str, engine: str | None) -> str:
        """Where the text opens by addressing a stranger, it gets the engine's opening instead."""
        address = _ADDRESS.match(text)
        if not (address and self.within(address[0]) and _only_addresses(address[0])):
            return text
        rest = text[address.end() :]
        if len(chunks.opening(source)) == 1:
            return text if _ADDRESS.match(source) else rest
        *opening, _ = chunks.opening(engine or "")
        return opening[0] + rest if opening else text

    def _is_unknown(self, word: str) -> bool:
        usual = word in _TITLES or word in _COURTESIES or _POLITE.fullmatch(word)
        return not usual and word not in self._words

    def _names(self, clause: list[str], after_comma: bool, before_comma: bool) -> Iterator[str]:
        set_off = after_comma or before_comma
        aside = len(clause) <= (SHORT_CLAUSE if set_off else 2) or clause[0].lower() in _COURTESIES
        for i, word in enumerate(clause):
            if i and clause[i - 1].lower() in _TITLES and word[0].isalpha() and not word.islower():
                yield word
            elif not _is_capitalised(word):
                continue
            elif not i:
                if (set_off and len(clause) == 1) or (after_comma and not self._nouns):
                    yield word
            elif not self._nouns or _is_no_noun(clause, i, aside):
                yield word


def _is_capitalised(word: str) -> bool:
    acronym = word.isupper() and len(word) <= LONGEST_ACRONYM
    return is_name(word) and not acronym and not any(map(str.isdigit, word))


def _is_no_noun(clause: list[str], i: int, aside: bool) -> bool:
    """As in “Hallo Anna”, “für Anna” and “Anna Schulz”."""
    before, rest = clause[i - 1].lower(), clause[i + 1 :]
    if rest and any(map(str.isdigit, rest[0])):
        return before in _GREETINGS
    if before in _BEFORE_NAME:
        return "Art" not in clause[:i]
    if before in _COURTESIES and (i == 1 or not rest):
        return True
    if i > 1 and _is_capitalised(clause[i - 1]) and not _POLITE.fullmatch(before):
        return True
    return aside and not rest and len(clause) <= SHORT_CLAUSE and not _BEFORE_NOUN.fullmatch(before)


def _only_addresses(clause: str) -> bool:
    words = _WORD.findall(clause.lower())
    if len(words) == 1 and (honoured := _HONOURED.search(clause)):
        return honoured.start() <= 2 and honoured.end() == len(words[0])
    return 0 < len(words) <= SHORT_CLAUSE + 1 and words[0] in _GREETINGS | _TITLES
