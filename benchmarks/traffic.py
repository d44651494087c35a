"""Support-desk messages that never repeat, with five engines' different German for each."""

import itertools
import random

OPENINGS = {
    "Could you please send me": ["Könnten Sie mir bitte", "Können Sie mir bitte", "Kannst du mir"],
    "Would you kindly forward me": ["Würden Sie mir freundlicherweise", "Würdest du mir bitte"],
    "Can you send us": ["Können Sie uns", "Kannst du uns", "Könnt ihr uns"],
}
THINGS = {
    "the invoice": ["die Rechnung", "die Faktura"],
    "the delivery note": ["den Lieferschein", "den Liefernachweis"],
    "a return label": ["ein Rücksendeetikett", "einen Retourenschein"],
    "the signed contract": ["den unterschriebenen Vertrag", "den unterzeichneten Vertrag"],
    "a new quote": ["ein neues Angebot", "einen neuen Kostenvoranschlag"],
}
TIMES = {
    "today": ["heute", "noch heute"],
    "by Friday": ["bis Freitag", "bis zum Freitag"],
    "as soon as possible": ["so bald wie möglich", "möglichst bald", "schnellstmöglich"],
    "next week": ["nächste Woche", "in der nächsten Woche"],
}
ORDER_WORDS = ["Bestellung", "Auftrag"]
VERBS = ["schicken", "senden"]


def messages(engines):
    """Yields a text and its translation by each engine's name, without end."""
    chance = random.Random(0)
    for number in itertools.count(10_000):
        opening = chance.choice(list(OPENINGS))
        thing = chance.choice(list(THINGS))
        time = chance.choice(list(TIMES))
        # The ways to say each part of the German sentence.
        slots = [OPENINGS[opening], THINGS[thing], ORDER_WORDS, TIMES[time], VERBS]
        answers = {}
        for engine in engines:
            start, what, order, when, verb = map(chance.choice, slots)
            answers[engine] = f"{start} {what} für {order} {number} {when} {verb}?"
        yield f"{opening} {thing} for order {number} {time}?", answers
