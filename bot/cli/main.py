"""The `starling` command."""

import sys
from io import TextIOWrapper

import typer

from bot.cli import rank

app = typer.Typer(
    help="Asks every translation engine at once, ranks the answers and learns from your picks.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    # Its tracebacks show local variables, which may hold keys and users' text.
    pretty_exceptions_enable=False,
)
app.callback()(lambda: None)
app.command("rank")(rank.command)


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    app(prog_name="starling")
