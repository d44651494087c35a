"""`starling chat`: the bot's conversation in the terminal."""

from bot.cli.common import DEFAULT_CHAT, ChatName, run_with_service


def command(chat: ChatName = DEFAULT_CHAT) -> None:
    """Hold the bot's conversation in the terminal, with no token."""
    from bot.cli.conversation import converse

    run_with_service(lambda service: converse(service, chat))
