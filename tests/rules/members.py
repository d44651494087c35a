"""A chat's member who teaches the rules through the service, and some phrases to teach."""

from bot.memory.store import phrases
from bot.records import OWNER, Kind, Phrase
from bot.rules import learner
from tests.helpers import EN_DE, rank

LEARNED_TABLES = ("rules", "rewrites", "edits", "deleted_rules", "word_links")

INVOICES = [
    ("Please send the invoice.", "Bitte senden Sie die Rechnung."),
    ("The invoice is wrong.", "Die Rechnung ist falsch."),
]
NEW_INVOICE = ("Where is my invoice now?", "Wo ist meine Rechnung jetzt?")
LIKES = [
    ("I like tea.", "Ich mag Tee."),
    ("I like coffee.", "Ich mag Kaffee."),
    ("We need water.", "Wir brauchen Wasser."),
    ("We need milk.", "Wir brauchen Milch."),
    ("Give me tea.", "Gib mir Tee."),
    ("Give me milk.", "Gib mir Milch."),
]


class Member:
    """One user in one chat. An `engine` argument is what the only engine answers."""

    def __init__(self, service, chat, user=OWNER, pair=EN_DE):
        self.service = service
        self.chat = chat
        self.user = user
        self.pair = pair

    async def send(self, source, engine=None):
        answers = {"engine": engine} if engine else {}
        return await rank(self.service, self.chat, source, answers, self.pair, user=self.user)

    async def proposed(self, source, engine=None):
        """Returns the texts of the rows that the rules propose for a message."""
        offer = await self.send(source, engine)
        return [row.text for row in offer.rows if Kind.RULES in row.kinds]

    async def pick(self, source, engine, chosen):
        offer = await self.send(source, engine)
        return await self.service.picks.add(self.chat, self.user, offer, chosen)

    async def edit_rechnung_to_faktura_twice(self):
        return [
            await self.pick(source, engine, engine.replace("Rechnung", "Faktura"))
            for source, engine in INVOICES
        ]

    async def import_phrases(self, texts):
        database = self.service.database
        for source, target in texts:
            await database.write(phrases.add, self.chat.id, Phrase(self.pair, source, target))
        await learner.relearn(database, self.chat.id, phrases.direction_key(self.pair), effort=1)

    async def undo(self, pick):
        await self.service.picks.remove(self.chat, pick.id, self.user)

    async def stored_rows(self):
        """Returns all that the database holds about rules and the lexicon, for any chat."""

        def read(db):
            return [row for table in LEARNED_TABLES for row in db.execute(f"SELECT * FROM {table}")]

        return await self.service.database.read(read)
