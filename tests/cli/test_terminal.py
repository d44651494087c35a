"""`starling`, `chat`, `translate`, `rank` and `check`, as a user runs them."""

import asyncio
import json

import pytest

from tests.fakes.engines import FakeEngines
from tests.fakes.telegram import FakeTelegram

SENTENCE = "Could you please send me the invoice today?"


def lists(output):
    """The rows of each list in a terminal conversation."""
    turns = [turn.splitlines() for turn in output.split("\n> ") if "🌟" in turn]
    return [
        [line.strip() for line in turn if line.startswith("   ") and "⚠️" not in line]
        for turn in turns
    ]


def answers(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def ask(source="Thanks", chat="a", **candidates):
    return {"chat": chat, "from": "en", "to": "de", "source": source, "candidates": candidates}


def jsonl(*lines):
    return "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines)


def test_with_no_token_a_real_model_translates_and_a_pick_changes_the_ranking(starling):
    script = [SENTENCE, "2", SENTENCE, "/undo", SENTENCE]

    result = starling(input="\n".join(script), STARLING_ENGINES="")

    before, after, undone = lists(result.stdout)
    assert "BotFather" in result.stdout.splitlines()[0]
    assert "Rechnung" in before[0]
    assert after[0] == before[1]
    assert result.stdout.count("Only a weak engine answered") == 2
    assert undone == before
    assert result.returncode == 0


async def test_the_terminal_has_the_bots_commands(starling):
    script = ["1", "Gift", "/flip", "/lang fr", "Good morning", "7", "/edit Salut", "Good morning"]
    script += ["/why", "/formality du", "/engines off deepl", "/nonsense"]
    async with FakeEngines() as fake:
        fake["deepl"].translate = lambda text, *_: {"Salut": "Hi there"}.get(text, "Bon\x1bjour")
        variables = fake.environment("deepl")
        result = await asyncio.to_thread(starling, "chat", input="\n".join(script), **variables)

    expected = ["translate first", "English → German", "German → English", "English ⇄ French"]
    expected += ["no row 7", "memory\n   Salut", "↩ Hi there", "informal", "deepl: off", "/quit"]
    assert [text for text in expected if text not in result.stdout] == []
    assert "\x1b" not in result.stdout


async def test_translate_answers_each_line_in_order_whatever_goes_wrong(starling):
    lines = ["Order 1 is here", "", "x" * 20_001, *(f"Order {n} is here" for n in range(2, 70))]
    async with FakeEngines() as fake:
        fake["google"].translate = lambda text, *_: f"Bestellung {text.split()[1]} ist da"
        result = await asyncio.to_thread(
            starling, "translate", "--json", input="\r\n".join(lines), **fake.environment("google")
        )

    texts = [[row["text"] for row in answer["ranked"]] for answer in answers(result)]
    assert texts == [["Bestellung 1 ist da"], [], []] + [
        [f"Bestellung {n} ist da"] for n in range(2, 70)
    ]
    assert "line 3: That text has 20001 characters" in result.stderr
    assert result.returncode == 1


def test_translate_shares_its_corpus_with_rank_and_engines_chooses_the_rows(starling):
    picks = jsonl(
        ask("Order 12 is here", x="Bestellung 12 ist hier"), {"chat": "a", "use": "Nr. 12 ist da"}
    )
    starling("rank", input=picks)

    def rows(text, engines):
        result = starling("translate", text, "--chat", "a", "--engines", engines, "--json")
        return [(row["text"], row["engines"]) for row in answers(result)[0]["ranked"]]

    assert rows("Order 12 is here", "memory") == [("Nr. 12 ist da", ["memory"])]
    assert rows("Order 34 is here", "memory") == []
    assert rows("Order 34 is here", "rules") == [("Nr. 34 ist da", ["rules"])]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Hello", "--to", "elvish"], "elvish"),
        (["Hello", "--from", "de", "--to", "German"], "same language"),
        (["Hello", "--engines", "deepl"], "STARLING_DEEPL_KEY"),
        ([" "], "empty"),
    ],
)
def test_translate_names_what_is_wrong_in_one_line(starling, arguments, cause):
    result = starling("translate", *arguments)

    [line] = result.stderr.splitlines()
    assert cause in line
    assert result.returncode == 1


def test_rank_learns_across_runs_and_keeps_chats_apart(starling):
    thanks = {"x": "Danke", "y": "Vielen Dank", "z": "Danke"}
    first = answers(
        starling("rank", input=jsonl(ask(**thanks), {"chat": "a", "use": "Vielen Dank"}))
    )
    later = answers(starling("rank", input=jsonl(ask(**thanks), ask(chat=7, **thanks))))

    assert [(r["text"], r["engines"], r["stars"]) for r in first[0]["ranked"]] == [
        ("Danke", ["x", "z"], 3),
        ("Vielen Dank", ["y"], 1),
    ]
    assert first[1] == {"stored": True}
    assert [answer["ranked"][0]["text"] for answer in later] == ["Vielen Dank", "Danke"]


def test_a_bad_line_gets_an_error_and_the_stream_goes_on(starling):
    bad = ["{", "[]", "", {"chat": "new", "use": "x"}, ask(x=1), ask() | {"to": "elvish"}]
    bad += [ask(" "), ask("\ud800"), {"chat": "a"}]

    *errors, good = answers(starling("rank", input=jsonl(*bad, ask(x="Danke", y=" "))))

    assert [list(answer) for answer in errors] == [["error"]] * len(bad)
    assert [row["text"] for row in good["ranked"]] == ["Danke"]


async def test_check_tries_everything_and_names_the_setting_to_fix(starling):
    async with FakeTelegram() as telegram, FakeEngines() as fake:
        variables = telegram.environment() | fake.environment("deepl", "google")
        good = await asyncio.to_thread(starling, "check", **variables)
        variables |= {"STARLING_TOKEN": "1:wrong", "STARLING_DEEPL_KEY": "wrong"}
        bad = await asyncio.to_thread(starling, "check", **variables)

    assert (good.returncode, good.stdout.count("✓")) == (0, 4)
    assert bad.returncode == 1
    failures = [line for line in bad.stdout.splitlines() if line.startswith("✗")]
    assert ["STARLING_TOKEN" in failures[0], "STARLING_DEEPL_KEY" in failures[1]] == [True, True]
