"""/word, and the footer under a one-word message: how the chat's phrases translate a word."""

from bot.errors import StarlingError
from bot.notes import Note
from bot.records import Pair, Request
from bot.service import WordTranslation
from bot.telegram.delivery.markup import Paragraph, bold, italic, truncate
from bot.telegram.handlers import languages
from bot.telegram.turn import Turn
from bot.text import directions
from bot.text.words import words

MAX_WORD_LENGTH = 100
MAX_EXAMPLE_LENGTH = 110


async def word_command(turn: Turn, word: str) -> None:
    if not word or len(word) > MAX_WORD_LENGTH:
        raise StarlingError("Add a word, such as /word invoice.")
    chat_languages = await languages.get_or_ask(turn)
    if not chat_languages:
        return
    # One word says little about its language, so the guess only decides what is tried first.
    guess = directions.requests_for(word, chat_languages)[0].pair.source
    for source in sorted(chat_languages, key=lambda language: language != guess):
        if translations := await _look_up(turn, word, source, chat_languages):
            await turn.say(*(_describe(turn, translation) for translation in translations))
            return
    await turn.say(Note("Your phrases don't show how to translate that word yet."))


async def footer(turn: Turn, request: Request) -> Paragraph:
    """Returns the line under the rows for a one-word message in private, if there is one."""
    if turn.in_group or len(words(request.text[:MAX_WORD_LENGTH])) != 1:
        return []
    found = await turn.service.lexicon.quick_translations(turn.chat, request.pair, request.text)
    if not found:
        return []
    listed = ", ".join(f"{translation.text} ({translation.uses}×)" for translation in found)
    return ["📖 ", turn.localise(Note("In your phrases: {words}", words=listed))]


async def _look_up(
    turn: Turn, word: str, source: str, chat_languages: tuple[str, ...]
) -> list[WordTranslation]:
    """Returns the word's translations from `source` into each of the chat's other languages."""
    translations: list[WordTranslation] = []
    for target in chat_languages:
        if target != source:
            found = await turn.service.lexicon.translations(turn.chat, Pair(source, target), [word])
            translations += found[word]
    return translations


def _describe(turn: Turn, translation: WordTranslation) -> Paragraph:
    facts = f" · {translation.uses}×"
    if translation.pivot:
        pivot = Note("through {language}", language=turn.language_name(translation.pivot))
        facts += f" · {turn.localise(pivot)}"
    example = [f"\n{truncate(text, MAX_EXAMPLE_LENGTH)}" for text in translation.example or ()]
    return [bold(translation.text), facts, italic("".join(example))]
