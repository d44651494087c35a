"""`starling lexicon`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.running import ChatName, run
from bot.notes import StarlingError

if TYPE_CHECKING:
    from bot.corpus.database import Database
    from bot.service.lexicon import Translation
    from bot.settings import Settings

CUTOFFS = (1, 5, 10, 20)


def command(
    chat: ChatName,
    source: Annotated[str, typer.Option("--from", metavar="L", help="The words' language.")],
    target: Annotated[str, typer.Option("--to", metavar="L", help="The translations' language.")],
    words: Annotated[list[str] | None, typer.Argument(metavar="[WORD]...")] = None,
    top: Annotated[int, typer.Option(metavar="K", min=1, help="Translations for each word.")] = 5,
    json: Annotated[bool, typer.Option("--json", help="One JSON object a word.")] = False,
    gold: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            exists=True,
            dir_okay=False,
            help="Score the lexicon against a dictionary, in any format that `import` reads.",
        ),
    ] = None,
) -> None:
    """List word translations that were learned from a chat's corpus.

    Takes the words from standard input, one a line, if none are given.
    """

    async def work(_: "Settings", database: "Database") -> None:
        from bot.cli.protocol import write
        from bot.records import Pair
        from bot.service import candidates, chats, lexicon
        from bot.text.languages import parse

        pair = Pair(parse(source), parse(target))
        if pair.source == pair.target:
            raise typer.BadParameter("--from and --to name the same language.")
        found = await chats.find(database, chat)
        if not found or not await lexicon.connects(database, found, pair):
            raise StarlingError("That chat has no phrases that link these languages.")
        if gold:
            cutoffs = sorted({*CUTOFFS, top})
            size, scores = await lexicon.score(database, found, pair, gold, cutoffs, words or ())
            if json:
                write({"words": size} | {name: round(score, 4) for name, score in scores.items()})
            else:
                lines = (f"{name:12}{score:.3f}" for name, score in scores.items())
                print(f"{'words':12}{size}", *lines, sep="\n")
            return
        asked = [candidates.checked(word) for word in words or sys.stdin if word.strip()]
        translations = await lexicon.translations(database, found, pair, asked, top)
        for word in asked:
            if json:
                write({"word": word, "translations": list(map(_fields, translations[word]))})
            else:
                print(word, *map(_line, translations[word]), sep="\n")
                if not translations[word]:
                    print("  no translation found")

    run(work)


def _fields(found: "Translation") -> dict[str, object]:
    return {
        "text": found.text,
        "score": round(found.score, 4),
        "uses": found.uses,
        "example": found.example,
        "pivot": found.pivot,
    }


def _line(found: "Translation") -> str:
    uses = f"{found.uses}×" + (f" through {found.pivot}" if found.pivot else "")
    example = " ".join(" = ".join(found.example or ()).split())
    return f"  {found.text:20} {found.score:4.0%} {uses:>6}  {example}".rstrip()
