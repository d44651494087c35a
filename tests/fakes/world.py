"""The real bot in a fake world."""

import itertools
import re
import signal
import socket
from contextlib import asynccontextmanager
from dataclasses import dataclass

from tests.fakes.engines import FakeEngines
from tests.fakes.people import Person, Process, isolated
from tests.fakes.telegram import FakeTelegram

OPERATOR = 1
ENGINES = ("deepl", "google", "azure", "libretranslate", "llm")
INVOICE = "Could you please send me the invoice today?"
FORMAL = "Könnten Sie mir bitte heute die Rechnung schicken?"
PLAIN = "Können Sie mir bitte heute die Rechnung senden?"
CASUAL = "Magst du mir heute noch die Faktura rüberschicken?"
USUAL = {"deepl": FORMAL, "google": FORMAL, "llm": FORMAL, "azure": PLAIN, "libretranslate": CASUAL}

_ids = itertools.count(100)


@dataclass
class World:
    """A running bot between a fake Telegram and five fake engines."""

    telegram: FakeTelegram
    engines: FakeEngines
    bot: Process

    def person(self, **fields):
        return Person(self.telegram, next(_ids), **fields)

    @property
    def operator(self):
        return Person(self.telegram, OPERATOR)

    def group(self):
        """Its admin and a member."""
        group = -1000000000000 - next(_ids)
        admin, member = (self.person(group=group, name=name) for name in ("Admin", "Member"))
        self.telegram.admins.add((group, admin.user["id"]))
        return admin, member

    def teach(self, source, answers):
        """What the engines say to `source`: one text for all, or one for each."""
        for name in ENGINES:
            answer = answers if isinstance(answers, str) else answers[name]
            before = self.engines[name].translate
            self.engines[name].translate = lambda text, *pair, answer=answer, before=before: (
                answer if text == source else before(text, *pair)
            )

    def reword(self, replacements):
        """Has every engine translate by replacing phrases, which leaves masked spans in place."""
        pattern = re.compile("|".join(map(re.escape, replacements)))
        for name in ENGINES:
            self.engines[name].translate = lambda text, *_: pattern.sub(
                lambda found: replacements[found[0]], text
            )

    def requests(self):
        return sum(len(self.engines[name].requests) for name in ENGINES)


@asynccontextmanager
async def running(folder, *, start=True, flood_limits=False, **variables):
    """Public, English and German, and with no send limit, unless `variables` say otherwise."""
    async with FakeTelegram(flood_limits) as telegram, FakeEngines() as engines:
        environment = isolated(folder) | telegram.environment() | engines.environment(*ENGINES)
        environment |= {
            "STARLING_ACCESS": "public",
            "STARLING_ADMINS": str(OPERATOR),
            "STARLING_LANGUAGES": "en,de",
            "STARLING_SEND_RATE": "100000",
        }
        world = World(telegram, engines, Process(environment | variables, folder))
        world.teach(INVOICE, USUAL)
        try:
            if start:
                await world.bot.start()
            yield world
        finally:
            if world.bot.process:
                await world.bot.stop(signal.SIGKILL)
        assert not telegram.faults
        assert "Traceback" not in world.bot.log and "  File " not in world.bot.log, world.bot.log


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]
