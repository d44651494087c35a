import re
from pathlib import Path

import pytest

from bot import settings
from bot.speech import Voice
from bot.telegram.monitor import Monitor
from bot.telegram.receiving import Webhook

EXAMPLE = (Path(__file__).parents[1] / ".env.example").read_text(encoding="utf-8")


def test_a_file_from_notepad_is_read_and_the_environment_wins(tmp_path, monkeypatch):
    lines = ["STARLING_LANGUAGES=English, pt_br", "STARLING_ADMINS = 1, 2", "STARLING_SEND_RATE=5"]
    (tmp_path / ".env").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STARLING_SEND_RATE", "7")

    loaded = settings.load()

    assert (loaded.languages, loaded.admins, loaded.send_rate) == (("en", "pt-BR"), {1, 2}, 7)


def test_secrets_stay_out_of_the_settings_repr():
    assert "hush" not in repr(settings.load({"STARLING_TOKEN": "hush", "STARLING_LLM_KEY": "hush"}))


@pytest.mark.parametrize(
    ("prefix", "model"),
    [("", settings.Settings), ("WEBHOOK_", Webhook), ("MONITOR_", Monitor), ("VOICE_", Voice)],
)
def test_the_example_explains_every_setting(prefix, model):
    names = {
        f"STARLING_{prefix}{field.upper()}" for field in model.model_fields.keys() - {"variables"}
    }

    assert names <= set(re.findall(r"STARLING_\w+", EXAMPLE))
