"""`starling lexicon`: lists or scores the word translations that a corpus has taught."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import ChatName, parse_pair
from bot.cli.existing_database import run_on_existing_database
from bot.errors import StarlingError

if TYPE_CHECKING:
    from bot.service import Service, WordTranslation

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

    async def list_or_score(service: "Service") -> None:
        from bot.text import limits

        pair = parse_pair(source, target)
        found = await service.chats.find(chat)
        if not found or not await service.lexicon.connects(found, pair):
            raise StarlingError("That chat has no phrases that link these languages.")
        if gold:
            cutoffs = sorted({*CUTOFFS, top})
            size, scores = await service.lexicon.evaluate(found, pair, gold, cutoffs, words or ())
            _print_scores(size, scores, json)
            return
        asked = [limits.validated(word) for word in words or sys.stdin if word.strip()]
        translations = await service.lexicon.translations(found, pair, asked, top)
        for word in asked:
            _print_translations(word, translations[word], json)

    run_on_existing_database(list_or_score)


def _print_scores(words: int, scores: dict[str, float], json: bool) -> None:
    from bot.cli.protocol import write

    if json:
        write({"words": words} | {name: round(score, 4) for name, score in scores.items()})
        return
    print(f"{'words':12}{words}")
    for name, score in scores.items():
        print(f"{name:12}{score:.3f}")


def _print_translations(word: str, translations: list["WordTranslation"], json: bool) -> None:
    from bot.cli.protocol import write

    if json:
        write({"word": word, "translations": list(map(_fields, translations))})
    elif translations:
        print(word, *map(_line, translations), sep="\n")
    else:
        print(word, "  no translation found", sep="\n")


def _fields(found: "WordTranslation") -> dict[str, object]:
    return {
        "text": found.text,
        "score": round(found.score, 4),
        "uses": found.uses,
        "example": found.example,
        "pivot": found.pivot,
    }


def _line(found: "WordTranslation") -> str:
    uses = f"{found.uses}×" + (f" through {found.pivot}" if found.pivot else "")
    example = " ".join(" = ".join(found.example or ()).split())
    return f"  {found.text:20} {found.score:4.0%} {uses:>6}  {example}".rstrip()
