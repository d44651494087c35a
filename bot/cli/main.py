"""Lists the subcommands of `starling`, and is the program's entry point."""

import os
import sys
from io import TextIOWrapper

import typer

from bot.cli import (
    backup,
    chat,
    check,
    evaluate,
    exporting,
    importing,
    lexicon,
    rank,
    run,
    translate,
)

app = typer.Typer(
    help="Asks every translation engine at once, ranks the answers and learns from your picks.\n\n"
    "With no command: runs the bot if STARLING_TOKEN is set, and `chat` if it is not.",
    add_completion=False,
    rich_markup_mode=None,
    # Its tracebacks show local variables, which may hold keys and users' text.
    pretty_exceptions_enable=False,
)


@app.callback(invoke_without_command=True)
def _start(context: typer.Context) -> None:
    if not context.invoked_subcommand:
        run.default_command()


app.command("run")(run.command)
app.command("chat")(chat.command)
app.command("translate")(translate.command)
app.command("import")(importing.command)
app.command("export")(exporting.command)
app.command("lexicon")(lexicon.command)
app.command("evaluate")(evaluate.command)
app.command("backup")(backup.command)
app.command("check")(check.command)
app.command("rank")(rank.command)


def main() -> None:
    # The ranking's matrices are tiny: further threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    app(prog_name="starling")
