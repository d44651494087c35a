"""`starling rank`: ranks translations that another program brings."""

from bot.cli.common import NO_ENGINES, run_with_service


def command() -> None:
    """Rank translations that you bring, and learn from your picks.

    Reads one JSON object a line and answers each with one line. Calls no engine.
    """
    from bot.cli.protocol import serve

    run_with_service(serve, NO_ENGINES)
