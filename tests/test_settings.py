import re
from pathlib import Path

import pytest

from bot import settings
from bot.errors import StarlingError
from bot.speech import VoiceSettings
from bot.telegram.inbox.webhook import Webhook
from bot.telegram.monitor import Monitor

EXAMPLE = (Path(__file__).parents[1] / ".env.example").read_text(encoding="utf-8")


def test_a_file_from_notepad_is_read_and_the_environment_wins(tmp_path, monkeypatch):
    lines = ["STARLING_LANGUAGES=English, pt_br", "STARLING_ADMINS = 1, 2", "STARLING_SEND_RATE=5"]
    (tmp_path / ".env").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STARLING_SEND_RATE", "7")

    loaded = settings.load()

    assert (loaded.languages, loaded.admins, loaded.send_rate) == (("en", "pt-BR"), {1, 2}, 7)


def test_values_in_the_file_are_literal_and_a_blank_variable_unsets_one(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("STARLING_TOKEN=a${HOME}b\nSTARLING_SEND_RATE=5\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STARLING_SEND_RATE", " ")

    loaded = settings.load()

    assert (loaded.token.get_secret_value(), loaded.send_rate) == ("a${HOME}b", 30)


def test_a_given_mapping_replaces_the_environment(monkeypatch):
    monkeypatch.setenv("STARLING_ACCESS", "public")
    monkeypatch.setenv("STARLING_VOICE_MODEL", "tiny")

    loaded = settings.load({"STARLING_VOICE_SECONDS": "5"})

    assert loaded.access == "private"
    assert loaded.section(VoiceSettings, "voice") == VoiceSettings(seconds=5)


@pytest.mark.parametrize("name", ["ADMINS", "ACCESS", "TELEGRAM_URL", "VOICE_SECONDS"])
def test_an_error_names_the_variable_and_not_its_value(name):
    with pytest.raises(StarlingError, match=f"STARLING_{name} is not valid") as raised:
        settings.load({f"STARLING_{name}": "hush"}).section(VoiceSettings, "voice")

    assert "hush" not in str(raised.value)


def test_secrets_stay_out_of_the_settings_repr():
    assert "hush" not in repr(settings.load({"STARLING_TOKEN": "hush", "STARLING_LLM_KEY": "hush"}))


@pytest.mark.parametrize(
    ("prefix", "model"),
    [
        ("", settings.Settings),
        ("WEBHOOK_", Webhook),
        ("MONITOR_", Monitor),
        ("VOICE_", VoiceSettings),
    ],
)
def test_the_example_explains_every_setting(prefix, model):
    names = {
        f"STARLING_{prefix}{field.upper()}" for field in model.model_fields.keys() - {"variables"}
    }

    assert names <= set(re.findall(r"STARLING_\w+", EXAMPLE))
