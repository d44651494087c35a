"""Tests the t5 engine with the real model."""

import pytest


@pytest.fixture
async def t5(engines):
    return await engines("t5")


async def test_it_offers_a_few_hypotheses_in_each_language(t5):
    text = "Could you please send me the invoice today?"
    for to, word in {"de": "Rechnung", "fr-CA": "facture", "ro": "factura"}.items():
        texts = (await t5.one(text, to)).texts
        assert 2 <= len(set(texts)) == len(texts) <= 3
        assert word in texts[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. Smith is here. The house is red. I like milk.", ["Dr. Smith ist", "Haus", "Milch"]),
        ("the house is red. i like milk. thanks", ["Haus", "Milch", "Dank"]),
        ("Łukasz and Đorđe visited Москва.", ["Łukasz und Đorđe", "Москва"]),
        ("Use {name} if a<b.", ["{name}", "a<b", "wenn"]),
        ("hi", ["Hallo"]),
        ("PLEASE SEND THE INVOICE TODAY", ["RECHNUNG"]),
        ("Ask " + ", ".join(f"@u{n}" for n in range(30)), [f"@u{n}" for n in range(30)]),
    ],
)
async def test_it_translates_awkward_text(t5, text, expected):
    translation = await t5.text(text)
    assert [part for part in expected if part not in translation] == []


async def test_the_first_use_fetches_the_model_and_leaves_only_that(engines, tmp_path, capsys):
    t5 = await engines("t5", MODELS_DIR=tmp_path / "fresh", progress=True)
    assert "Morgen" in await t5.text("Good morning")
    assert [path.name for path in (tmp_path / "fresh").iterdir()] == ["t5-small"]
    assert "Downloading t5" in capsys.readouterr().err


async def test_offline_it_reports_a_failed_download(engines, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    t5 = await engines("t5", MODELS_DIR=tmp_path / "fresh")
    assert "could not download" in str((await t5.one("Hello")).failure)
    assert not list((tmp_path / "fresh").iterdir())


async def test_a_damaged_model_is_named(engines, tmp_path):
    (tmp_path / "t5-small").mkdir()
    t5 = await engines("t5", MODELS_DIR=tmp_path)
    assert "can't load its model" in str((await t5.one("Hello")).failure)
