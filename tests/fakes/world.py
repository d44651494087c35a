"""Runs the real bot between a fake Telegram and five fake engines."""

import itertools
import re
import signal
import socket
import sqlite3
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass

from tests.fakes.engines import FakeEngines
from tests.fakes.people import BotProcess, Person, isolated
from tests.fakes.telegram import FakeTelegram

OPERATOR = 1
ENGINES = ("deepl", "google", "azure", "libretranslate", "llm")

# The message that most tests send, and the three rows that it gets, best first.
INVOICE = "Could you please send me the invoice today?"
FORMAL = "Könnten Sie mir bitte heute die Rechnung schicken?"
PLAIN = "Können Sie mir bitte heute die Rechnung senden?"
CASUAL = "Magst du mir heute noch die Faktura rüberschicken?"
INVOICE_ANSWERS = {
    "deepl": FORMAL,
    "google": FORMAL,
    "llm": FORMAL,
    "azure": PLAIN,
    "libretranslate": CASUAL,
}

FIRST_SUPERGROUP_ID = -1_000_000_000_000
_ids = itertools.count(100)


@dataclass
class World:
    """The bot's process and the fake servers around it."""

    telegram: FakeTelegram
    engines: FakeEngines
    bot: BotProcess

    def person(self, **fields):
        """Returns someone whom the bot has never seen."""
        return Person(self.telegram, next(_ids), **fields)

    @property
    def operator(self):
        return Person(self.telegram, OPERATOR)

    def group(self):
        """Returns the admin and a member of a new group."""
        group = FIRST_SUPERGROUP_ID - next(_ids)
        admin = self.person(group=group, name="Admin")
        member = self.person(group=group, name="Member")
        self.telegram.admins.add((group, admin.user["id"]))
        return admin, member

    def set_answers(self, source, answers):
        """Sets the engines' translation of `source`: one text for all, or a text by engine."""
        for name in ENGINES:
            answer = answers if isinstance(answers, str) else answers[name]
            engine = self.engines[name]
            engine.translate = _with_answer(engine.translate, source, answer)

    def translate_by_replacing(self, replacements):
        """Has every engine translate by replacing phrases, which leaves markers in place."""
        pattern = re.compile("|".join(map(re.escape, replacements)))

        def translate(text, *_):
            return pattern.sub(lambda match: replacements[match[0]], text)

        for name in ENGINES:
            self.engines[name].translate = translate

    def delay_engines(self, seconds):
        for name in ENGINES:
            self.engines[name].delay = seconds

    def engine_request_count(self):
        return sum(len(self.engines[name].requests) for name in ENGINES)

    def open_database(self):
        """Returns a context manager for a connection of the test's own to the bot's database."""
        path = self.bot.folder / "data/starling.sqlite3"
        return closing(sqlite3.connect(path, isolation_level=None))


@asynccontextmanager
async def running(folder, *, start=True, flood_limits=False, **variables):
    """Yields a `World` whose bot is public, for English and German, and without a send limit.

    `variables` override those settings. Afterwards it checks that the bot made no invalid request,
    and logged no stack trace and no Python warning.
    """
    async with FakeTelegram(flood_limits) as telegram, FakeEngines() as engines:
        environment = isolated(folder) | telegram.environment() | engines.environment(*ENGINES)
        environment |= {
            "STARLING_ACCESS": "public",
            "STARLING_ADMINS": str(OPERATOR),
            "STARLING_LANGUAGES": "en,de",
            "STARLING_SEND_RATE": "100000",
        }
        world = World(telegram, engines, BotProcess(environment | variables, folder))
        world.set_answers(INVOICE, INVOICE_ANSWERS)
        try:
            if start:
                await world.bot.start()
            yield world
        finally:
            if world.bot.process:
                await world.bot.stop(signal.SIGKILL)
        assert not telegram.invalid_requests
        assert not re.search("Traceback|  File |Warning: ", world.bot.log), world.bot.log


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        _, port = server.getsockname()
        return port


def _with_answer(translate, source, answer):
    """Returns a function like `translate` that has a fixed answer for one source text."""
    return lambda text, *pair: answer if text == source else translate(text, *pair)
