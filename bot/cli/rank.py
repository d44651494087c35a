"""`starling rank`."""

from bot.cli.running import run


def command() -> None:
    """Rank translations that you bring, and learn from your picks.

    Reads one JSON object a line and answers each with one line. Calls no engine.
    """
    from bot.cli.protocol import serve

    run(lambda _, database: serve(database))
