"""Textbook sentences in English with German or Spanish, whose every right rule is known.

German has gender, case and verb agreement, and moves its verb. Spanish has gender and verb
agreement, and puts adjectives after the noun. Words with the same role translate each other.
"""

import random
from collections import defaultdict
from itertools import product

from bot.rules.patterns import ENDING, MAX_STRETCH, STRETCH


def table(text):
    return [entry.split() for entry in text.split(",")]


# English, German and its gender, Spanish and its gender.
PEOPLE = table(
    "teacher Lehrer m maestro m, doctor Arzt m médico m, woman Frau f mujer f,"
    "sister Schwester f hermana f, child Kind n niño m, girl Mädchen n chica f"
)
THINGS = table(
    "table Tisch m mesa f, ball Ball m pelota f, hat Hut m sombrero m, key Schlüssel m llave f,"
    "lamp Lampe f lámpara f, clock Uhr f reloj m, bag Tasche f bolso m, flower Blume f flor f,"
    "book Buch n libro m, car Auto n coche m, house Haus n casa f, picture Bild n cuadro m"
)
ADJECTIVES = table("red rot roj, old alt viej, new neu nuev, small klein pequeñ")
VERBS = table(
    "buy kauf compr, seek such busc, need brauch necesit, paint mal pint, love lieb ador,"
    "fetch hol llev"
)
ADVERBS = table("today heute hoy, now jetzt ahora")
# With the index of their verb ending.
PRONOUNS = table("I ich yo 0, you du tú 1, he er él 2, she sie ella 2, we wir nosotros 3")
ENDINGS = {"de": ("e", "st", "t", "en"), "es": ("o", "as", "a", "amos")}
CAN = {"de": ("kann", "kannst", "kann", "können"), "es": ("puedo", "puedes", "puede", "podemos")}
# By gender: m, f, n. German subjects, German objects, Spanish.
ARTICLES = {
    "the": ("der die das", "den die das", "el la"),
    "a": ("ein eine ein", "einen eine ein", "un una"),
    "my": ("mein meine mein", "meinen meine mein", "mi mi"),
}
FORMS = ("plain", "plain", "fronted", "modal", "question")


def noun_phrase(language, role, article, adjective, noun):
    english = [(article, f"{role} article"), (noun[0], role)]
    word, gender = noun[1:3] if language == "de" else noun[3:5]
    gender = "mfn".index(gender)
    forms = ARTICLES[article][2 if language == "es" else role == "object"].split()
    other = [(forms[gender], f"{role} article"), (word, role)]
    if adjective:
        english.insert(1, (adjective[0], "adjective"))
        if article == "a" and adjective[0][0] in "aeiou":
            english[0] = ("an", f"{role} article")
        if language == "de":
            ending = ("en", "e", "e" if article == "the" else "es")[gender]
            other.insert(1, (adjective[1] + ending, "adjective"))
        else:
            other.append((adjective[2] + "oa"[gender], "adjective"))
    return english, other


def sentence(language, form, subject, verb, thing, adverb):
    """Both sides as lists of (word, role)."""
    column = 1 if language == "de" else 2
    if len(subject) == 4:
        who, wer, person = [(subject[0], "who")], [(subject[column], "who")], int(subject[3])
    else:
        (who, wer), person = noun_phrase(language, "who", subject[0], None, subject[1]), 2
    what, was = noun_phrase(language, "object", *thing)
    bare, finite = (verb[0], "verb"), (verb[column] + ENDINGS[language][person], "verb")
    does = (verb[0] + ("es" if verb[0].endswith("h") else "s"), "verb") if person == 2 else bare
    if form == "plain":
        return [*who, does, *what], [*wer, finite, *was]
    if form == "fronted":
        middle = [finite, *wer] if language == "de" else [*wer, finite]
        return [(adverb[0], "when"), *who, does, *what], [(adverb[column], "when"), *middle, *was]
    if form == "modal":
        infinitive = (verb[column] + ("en" if language == "de" else "ar"), "verb")
        rest = [*was, infinitive] if language == "de" else [infinitive, *was]
        return [*who, ("can", "can"), bare, *what], [*wer, (CAN[language][person], "can"), *rest]
    helper, mark = ("does" if person == 2 else "do", None), ("?", "?")
    return [helper, *who, bare, *what, mark], [finite, *wer, *was, mark]


class Grammar:
    def __init__(self, language):
        self.language = language
        self.subjects = [*PRONOUNS, *product(("the", "my"), PEOPLE)]
        self.things = list(product(ARTICLES, [None, *ADJECTIVES], THINGS))
        self.sentences, self.phrases = {}, defaultdict(set)
        forms = [(form, ADVERBS[0]) for form in set(FORMS)] + [("fronted", ADVERBS[1])]
        for (form, adverb), *parts in product(forms, self.subjects, VERBS, self.things):
            source, target = sentence(language, form, *parts, adverb)
            self.sentences[_plain(source)] = _plain(target)
            for words, translation in _phrases(source, target):
                self.phrases[words].add(translation)

    def examples(self, count, seed):
        """As in a textbook, pronouns and bare nouns are the most common."""
        chance, found = random.Random(seed), {}
        while len(found) < count:
            subject = chance.choice(PRONOUNS if chance.random() < 0.6 else self.subjects)
            article, adjective, noun = chance.choice(self.things)
            thing = (article, adjective if chance.random() < 0.4 else None, noun)
            form, verb, adverb = map(chance.choice, (FORMS, VERBS, ADVERBS))
            source, target = sentence(self.language, form, subject, verb, thing, adverb)
            found[_written(source)] = _written(target)
        return list(found.items())

    def is_right(self, rule):
        """A rule with a stretch is right if some right phrase makes it a right sentence."""
        source = " ".join(rule.source)
        target = rule.target.replace(ENDING, "").replace("?", " ?").lower()
        if rule.is_word:
            return target in self.phrases.get(source, ())
        if STRETCH not in source:
            return self.sentences.get(source) == target
        return any(
            whole == target.replace(STRETCH, translation)
            for words, translations in self.phrases.items()
            if (whole := self.sentences.get(source.replace(STRETCH, words)))
            for translation in translations
        )


def _phrases(source, target):
    """The stretches of a sentence pair that translate each other and nothing else."""
    places = {role: i for i, (_, role) in enumerate(target)}
    for start in range(len(source)):
        for end in range(start + 1, min(start + MAX_STRETCH, len(source)) + 1):
            found = [places[role] for _, role in source[start:end] if role]
            if found and max(found) - min(found) < len(found):
                yield _plain(source[start:end]), _plain(target[min(found) : max(found) + 1])


def _plain(words):
    return " ".join([word for word, _ in words]).lower()


def _written(words):
    text = " ".join(word for word, _ in words).replace(" ?", "?")
    return text[0].upper() + text[1:] + ("" if text.endswith("?") else ".")
