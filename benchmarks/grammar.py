"""Generates textbook sentences in English with German or Spanish, and judges rules by them.

German has gender, case and verb agreement, and moves its verb. Spanish has gender and verb
agreement, and puts adjectives after the noun.
"""

import random
from collections import defaultdict
from itertools import product
from typing import NamedTuple

from bot.rules.patterns import MAX_GAP_TOKENS
from bot.rules.variables import FINAL_PUNCTUATION, GAP


class Word(NamedTuple):
    """A word of a sentence. It translates the word that has the same role in the other language."""

    text: str
    role: str | None


def entries(columns, rows):
    """Returns a dictionary for each of the comma-separated rows, whose cells are single words."""
    return [dict(zip(columns.split(), row.split(), strict=True)) for row in rows.split(",")]


PEOPLE = entries(
    "en de de_gender es es_gender",
    "teacher Lehrer m maestro m, doctor Arzt m médico m, woman Frau f mujer f,"
    "sister Schwester f hermana f, child Kind n niño m, girl Mädchen n chica f",
)
THINGS = entries(
    "en de de_gender es es_gender",
    "table Tisch m mesa f, ball Ball m pelota f, hat Hut m sombrero m, key Schlüssel m llave f,"
    "lamp Lampe f lámpara f, clock Uhr f reloj m, bag Tasche f bolso m, flower Blume f flor f,"
    "book Buch n libro m, car Auto n coche m, house Haus n casa f, picture Bild n cuadro m",
)
ADJECTIVES = entries("en de es", "red rot roj, old alt viej, new neu nuev, small klein pequeñ")
VERBS = entries(
    "en de es",
    "buy kauf compr, seek such busc, need brauch necesit, paint mal pint, love lieb ador,"
    "fetch hol llev",
)
ADVERBS = entries("en de es", "today heute hoy, now jetzt ahora")
PRONOUNS = entries(
    "en de es person",
    "I ich yo 1sg, you du tú 2sg, he er él 3sg, she sie ella 3sg, we wir nosotros 1pl",
)

VERB_ENDINGS = {
    "de": {"1sg": "e", "2sg": "st", "3sg": "t", "1pl": "en", "infinitive": "en"},
    "es": {"1sg": "o", "2sg": "as", "3sg": "a", "1pl": "amos", "infinitive": "ar"},
}
CAN = {
    "de": {"1sg": "kann", "2sg": "kannst", "3sg": "kann", "1pl": "können"},
    "es": {"1sg": "puedo", "2sg": "puedes", "3sg": "puede", "1pl": "podemos"},
}

# The forms below are in the order of these genders.
GENDERS = "mfn"
ARTICLES = ("the", "a", "my")
SPANISH_ARTICLES = {"the": ("el", "la"), "a": ("un", "una"), "my": ("mi", "mi")}
GERMAN_ARTICLES = {
    ("the", "subject"): ("der", "die", "das"),
    ("the", "object"): ("den", "die", "das"),
    ("a", "object"): ("einen", "eine", "ein"),
    ("my", "subject"): ("mein", "meine", "mein"),
    ("my", "object"): ("meinen", "meine", "mein"),
}
SPANISH_ADJECTIVE_ENDINGS = ("o", "a")
GERMAN_ADJECTIVE_ENDINGS = {
    "the": ("en", "e", "e"),
    "a": ("en", "e", "es"),
    "my": ("en", "e", "es"),
}

# As in a textbook, plain statements, pronouns and bare nouns are the most common.
SAMPLED_FORMS = ("plain", "plain", "fronted", "modal", "question")
SHARE_OF_PRONOUNS = 0.6
SHARE_WITH_ADJECTIVE = 0.4


class NounPhrase(NamedTuple):
    """A noun with its article, and perhaps an adjective."""

    article: str
    adjective: dict | None
    noun: dict

    def english(self, role):
        words = [Word(self.noun["en"], role)]
        if self.adjective:
            words.insert(0, Word(self.adjective["en"], "adjective"))
        needs_an = self.article == "a" and words[0].text[0] in "aeiou"
        return [Word("an" if needs_an else self.article, f"{role} article"), *words]

    def translated(self, language, role):
        gender = GENDERS.index(self.noun[f"{language}_gender"])
        words = [Word(self.noun[language], role)]
        if language == "de":
            article = GERMAN_ARTICLES[self.article, role][gender]
            if self.adjective:
                ending = GERMAN_ADJECTIVE_ENDINGS[self.article][gender]
                words.insert(0, Word(self.adjective["de"] + ending, "adjective"))
        else:
            article = SPANISH_ARTICLES[self.article][gender]
            if self.adjective:
                ending = SPANISH_ADJECTIVE_ENDINGS[gender]
                words.append(Word(self.adjective["es"] + ending, "adjective"))
        return [Word(article, f"{role} article"), *words]


SUBJECTS = [*PRONOUNS, *(NounPhrase(*parts) for parts in product(("the", "my"), [None], PEOPLE))]
OBJECTS = [NounPhrase(*parts) for parts in product(ARTICLES, [None, *ADJECTIVES], THINGS)]


class Sentence(NamedTuple):
    """What a sentence says, in no particular language."""

    form: str  # one of SAMPLED_FORMS
    adverb: dict  # only a fronted sentence shows it
    subject: NounPhrase | dict  # or a pronoun
    verb: dict
    object: NounPhrase

    @property
    def person(self):
        return "3sg" if isinstance(self.subject, NounPhrase) else self.subject["person"]

    def english(self):
        if isinstance(self.subject, NounPhrase):
            subject = self.subject.english("subject")
        else:
            subject = [Word(self.subject["en"], "subject")]
        thing = self.object.english("object")
        infinitive = finite = Word(self.verb["en"], "verb")
        auxiliary = Word("do", None)
        if self.person == "3sg":
            ending = "es" if infinitive.text.endswith("h") else "s"
            finite = Word(infinitive.text + ending, "verb")
            auxiliary = Word("does", None)
        match self.form:
            case "plain":
                return [*subject, finite, *thing]
            case "fronted":
                return [Word(self.adverb["en"], "adverb"), *subject, finite, *thing]
            case "modal":
                return [*subject, Word("can", "modal"), infinitive, *thing]
            case "question":
                return [auxiliary, *subject, infinitive, *thing, Word("?", "?")]

    def translated(self, language):
        if isinstance(self.subject, NounPhrase):
            subject = self.subject.translated(language, "subject")
        else:
            subject = [Word(self.subject[language], "subject")]
        thing = self.object.translated(language, "object")
        endings = VERB_ENDINGS[language]
        finite = Word(self.verb[language] + endings[self.person], "verb")
        infinitive = Word(self.verb[language] + endings["infinitive"], "verb")
        adverb = Word(self.adverb[language], "adverb")
        can = Word(CAN[language][self.person], "modal")
        match self.form, language:
            case "plain", _:
                return [*subject, finite, *thing]
            case "fronted", "de":
                return [adverb, finite, *subject, *thing]
            case "fronted", "es":
                return [adverb, *subject, finite, *thing]
            case "modal", "de":
                return [*subject, can, *thing, infinitive]
            case "modal", "es":
                return [*subject, can, infinitive, *thing]
            case "question", _:
                return [finite, *subject, *thing, Word("?", "?")]


class Grammar:
    """All sentences in English and one other language, `de` or `es`."""

    def __init__(self, language):
        self.language = language
        self._translations = {}
        self._ngram_translations = defaultdict(set)
        for form in set(SAMPLED_FORMS):
            adverbs = ADVERBS if form == "fronted" else ADVERBS[:1]
            for parts in product(adverbs, SUBJECTS, VERBS, OBJECTS):
                sentence = Sentence(form, *parts)
                source, target = sentence.english(), sentence.translated(language)
                self._translations[_normalised(source)] = _normalised(target)
                for ngram, translation in _aligned_ngrams(source, target):
                    self._ngram_translations[ngram].add(translation)

    def sample(self, count, seed):
        """Returns that many distinct sentences, each with its translation."""
        sampler = random.Random(seed)
        translations = {}
        while len(translations) < count:
            subject = sampler.choice(PRONOUNS if sampler.random() < SHARE_OF_PRONOUNS else SUBJECTS)
            thing = sampler.choice(OBJECTS)
            if sampler.random() >= SHARE_WITH_ADJECTIVE:
                thing = thing._replace(adjective=None)
            form, verb, adverb = map(sampler.choice, (SAMPLED_FORMS, VERBS, ADVERBS))
            sentence = Sentence(form, adverb, subject, verb, thing)
            source, target = sentence.english(), sentence.translated(self.language)
            translations[_written(source)] = _written(target)
        return list(translations.items())

    def is_right(self, rule):
        """Whether a rule translates rightly. One with a gap must do so for some way to fill it."""
        source = " ".join(rule.source)
        target = rule.target.replace(FINAL_PUNCTUATION, "").replace("?", " ?").lower()
        if rule.is_word_rule:
            return target in self._ngram_translations.get(source, ())
        if GAP not in source:
            return self._translations.get(source) == target
        for ngram, translations in self._ngram_translations.items():
            expected = self._translations.get(source.replace(GAP, ngram))
            if expected and any(target.replace(GAP, each) == expected for each in translations):
                return True
        return False


def _aligned_ngrams(source, target):
    """Yields each short n-gram of the source whose translation is an n-gram too, with that."""
    target_positions = {word.role: position for position, word in enumerate(target)}
    for start in range(len(source)):
        for end in range(start + 1, min(start + MAX_GAP_TOKENS, len(source)) + 1):
            ngram = source[start:end]
            positions = [target_positions[word.role] for word in ngram if word.role]
            if positions and max(positions) - min(positions) < len(positions):
                yield _normalised(ngram), _normalised(target[min(positions) : max(positions) + 1])


def _normalised(words):
    return " ".join([word.text for word in words]).lower()


def _written(words):
    text = " ".join(word.text for word in words).replace(" ?", "?")
    full_stop = "" if text.endswith("?") else "."
    return text[0].upper() + text[1:] + full_stop
