import json

import pytest

from bot.memory.store import phrases
from bot.records import Pair, Phrase

ASK = ("lexicon", "--chat", "test", "--from", "en", "--to", "de")


@pytest.fixture(autouse=True)
async def corpus(database, chat):
    starts = {"buy": "kauf", "see": "sieh", "find": "finde", "love": "liebe", "feed": "füttere"}
    for verb, german in starts.items():
        for noun, translation in (("dogs", "Hunde"), ("cats", "Katzen")):
            phrase = Phrase(Pair("en", "de"), f"{verb} {noun}", f"{german} {translation}")
            await database.write(phrases.add, chat.id, phrase)


def test_words_come_from_arguments_or_standard_input(starling):
    assert "Hunde" in starling(*ASK, "dogs").stdout
    lines = starling(*ASK, "--json", "--top", 1, input="cats\n\nzebra\n").stdout.splitlines()
    cats, zebra = map(json.loads, lines)
    assert [(each["text"], each["uses"]) for each in cats["translations"]] == [("Katzen", 5)]
    assert zebra == {"word": "zebra", "translations": []}


def test_a_dictionary_scores_the_lexicon(starling, tmp_path):
    gold = tmp_path / "gold.tsv"
    gold.write_text("en\tde\ndogs\tHunde\ncats\tHunde\nzebra\tZebra\n", encoding="utf-8")
    scores = json.loads(starling(*ASK, "--gold", gold, "--json").stdout)
    assert (scores["words"], scores["accuracy@1"], scores["RRC@1"]) == (2, 0.5, 0.5)


def test_a_chat_without_such_phrases_is_told_so(starling):
    result = starling(*ASK[:-1], "fr", "dogs")
    assert result.returncode == 1 and "no phrases" in result.stderr
