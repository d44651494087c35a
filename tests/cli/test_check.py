import asyncio
import re
from pathlib import Path

import pytest

from bot import diagnosis, settings
from bot.errors import StarlingError
from bot.telegram.inbox.webhook import Webhook
from bot.telegram.monitor import Monitor
from tests.fakes import argos
from tests.fakes.engines import FakeEngines


def unknown(*names, **variables):
    loaded = settings.load(dict.fromkeys(names, "1") | variables)
    return list(diagnosis.unknown_variables(loaded))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("DEEPL_API_KEY", "DEEPL_KEY"),
        ("LLM_API_KEY", "LLM_KEY"),
        ("ADMIN", "ADMINS"),
        ("BOT_TOKEN", "TOKEN"),
        ("TELEGRAM_TOKEN", "TOKEN"),
        ("TELEGRAM_BOT_TOKEN", "TOKEN"),
        ("TELEGRAM_ADMIN", "ADMINS"),
        ("TELEGRAM_API_URL", "TELEGRAM_URL"),
        ("GOGLE_KEY", "GOOGLE_KEY"),
        ("AZURE_REGOIN", "AZURE_REGION"),
        ("VOICE_MODELS", "VOICE_MODEL"),
    ],
)
def test_a_misspelt_variable_gets_the_right_name(typed, meant):
    assert unknown(f"STARLING_{typed}") == [
        f"STARLING_{typed} is not a setting. Did you mean STARLING_{meant}?"
    ]


def test_an_added_language_model_has_variables_of_its_own():
    (problem,) = unknown(
        "STARLING_LLM_BIG_MODEL", "STARLING_LLM_BIG_KEY", "STARLING_LLM_BIG_BUGDET"
    )
    assert problem.endswith("Did you mean STARLING_LLM_BIG_BUDGET?")


def test_every_variable_in_the_example_is_known():
    example = (Path(__file__).parents[2] / ".env.example").read_text(encoding="utf-8")
    names = re.findall(r"^#?(STARLING_\w+)=", example, re.MULTILINE)
    defaults = settings.load({})
    defaults.section(Webhook, "webhook")
    defaults.section(Monitor, "monitor")
    defaults.section(diagnosis.VoiceSettings, "voice")

    assert unknown(*set(names) - defaults.known_variables()) == []


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"STARLING_COLOUR": "hush"}, "STARLING_COLOUR is not a setting"),
        ({"STARLING_DEEPL_KEY": "", "STARLING_DEEPL_API_KEY": "hush"}, "mean STARLING_DEEPL_KEY?"),
        ({"STARLING_GOOGLE_KEY": "hush"}, "google is not in STARLING_ENGINES"),
        ({"STARLING_LANGUAGES": "en,de,sw"}, "between German and Swahili"),
    ],
)
async def test_check_names_a_setting_that_does_not_work(starling, variables, expected):
    async with FakeEngines() as fake:
        result = await asyncio.to_thread(starling, "check", **fake.environment("deepl") | variables)

    assert result.returncode == 1 and expected in result.stdout
    assert "hush" not in result.stdout + result.stderr


async def test_check_reads_the_index_although_a_model_is_installed(starling, tmp_path):
    package = argos.build(tmp_path / "package", "en", "de", {"Good": ["Guten"]})
    async with argos.FakeIndex() as index:
        index.archives["en", "de"] = argos.zipped(package)
        variables = {
            "STARLING_ENGINES": "argos",
            "STARLING_ARGOS_URL": index.url,
            "STARLING_MODELS_DIR": str(tmp_path / "models"),
            "STARLING_LANGUAGES": "en,de",
        }
        first = await asyncio.to_thread(starling, "check", **variables)
        variables["STARLING_LANGUAGES"] = "en,sw"
        second = await asyncio.to_thread(starling, "check", **variables)

    assert first.returncode == 0 and "German into English, only the other way" in first.stdout
    assert second.returncode == 1 and "between English and Swahili" in second.stdout


async def test_check_counts_what_earlier_commands_sent_even_without_a_budget(starling):
    async with FakeEngines() as fake:
        variables = fake.environment("deepl", "google") | {
            "STARLING_LANGUAGES": "en,de,fr,es,ja",
            "STARLING_DEEPL_BUDGET": "100000",
            "STARLING_GOOGLE_BUDGET": "unlimited",
        }
        await asyncio.to_thread(starling, "translate", "--to", "de", "Hello world", **variables)
        result = await asyncio.to_thread(starling, "check", **variables)

    assert result.returncode == 0, result.stdout
    assert "deepl – characters sent this month: 24. Left: 99976 of 100000." in result.stdout
    assert "google – characters sent this month: 24. No limit." in result.stdout


@pytest.mark.parametrize("languages", ["en", "en,English", "en,de,fr,es,it,nl"])
def test_there_are_two_to_five_languages(languages):
    with pytest.raises(StarlingError, match="2 to 5"):
        settings.load({"STARLING_LANGUAGES": languages})
