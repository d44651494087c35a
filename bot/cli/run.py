"""`starling run`, which runs the bot, and `starling` alone."""

from typing import TYPE_CHECKING

from bot.cli.common import DEFAULT_CHAT, run_with_settings, warn

if TYPE_CHECKING:
    from bot.settings import Settings

NO_TOKEN = """\
To run Starling in Telegram, send /newbot to https://t.me/BotFather and copy the token.
Put STARLING_TOKEN=<the token> in a file named .env in this folder, and start again.
Until then, here is the same conversation in the terminal.
"""


def command() -> None:
    """Run the Telegram bot."""
    run_with_settings(_run_bot)


def default_command() -> None:
    """Runs the bot if there is a token, and otherwise the conversation in the terminal."""
    run_with_settings(_run_bot_or_conversation)


async def _run_bot(settings: "Settings") -> None:
    from bot.telegram import runner

    await runner.run(settings)


async def _run_bot_or_conversation(settings: "Settings") -> None:
    from bot.cli.conversation import converse
    from bot.service import open_service

    if settings.token:
        await _run_bot(settings)
        return
    print(NO_TOKEN, flush=True)
    async with open_service(settings, warn, terminal=True) as service:
        await converse(service, DEFAULT_CHAT)
