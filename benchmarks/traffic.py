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


def messages(engines):
    """Endless pairs of a text and each engine's translation of it."""
    chance = random.Random(0)
    for number in itertools.count(10_000):
        opening, thing, time = (chance.choice(list(part)) for part in (OPENINGS, THINGS, TIMES))
        answers = {
            engine: f"{chance.choice(OPENINGS[opening])} {chance.choice(THINGS[thing])} für "
            f"{chance.choice(['Bestellung', 'Auftrag'])} {number} {chance.choice(TIMES[time])} "
            f"{chance.choice(['schicken', 'senden'])}?"
            for engine in engines
        }
        yield f"{opening} {thing} for order {number} {time}?", answers
