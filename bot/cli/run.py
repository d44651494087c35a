"""`starling run`, and `starling` alone."""

from typing import TYPE_CHECKING

from bot.cli.running import TERMINAL_CHAT, run

if TYPE_CHECKING:
    from bot.corpus.database import Database
    from bot.settings import Settings

NO_TOKEN = """\
To run Starling in Telegram, send /newbot to https://t.me/BotFather and copy the token.
Put STARLING_TOKEN=<the token> in a file named .env in this folder, and start again.
Until then, here is the same conversation in the terminal.
"""


def command() -> None:
    """Run the Telegram bot."""
    from bot.chat import runner

    run(runner.run)


def default() -> None:
    async def either(settings: "Settings", database: "Database") -> None:
        if settings.token:
            from bot.chat import runner

            await runner.run(settings, database)
        else:
            from bot.cli import conversation

            print(NO_TOKEN, flush=True)
            await conversation.hold(settings, database, TERMINAL_CHAT)

    run(either)
