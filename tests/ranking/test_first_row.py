"""What comes first for a user who has made no pick yet, and how their picks change that."""

import pytest

from bot.ranking.store import save_priors
from bot.records import OWNER, Pair
from tests.helpers import EN_DE, rank

INVOICE = "Please send me the invoice today."
BY_GOOGLE = "Bitte schicken Sie mir heute die Rechnung."
BY_ARGOS = "Senden Sie mir bitte heute noch die Rechnung zu."
THINGS = {"book": "Buch", "photo": "Foto", "form": "Formular", "video": "Video", "song": "Lied"}


async def first(service, chat, text, answers, pair=EN_DE):
    return (await rank(service, chat, text, answers, pair)).rows[0]


async def test_a_strong_engine_beats_two_weak_ones_that_agree(service, chat):
    answers = {"argos": BY_ARGOS, "t5": BY_ARGOS, "google": BY_GOOGLE}
    strong, weak = (await rank(service, chat, INVOICE, answers)).rows
    assert (strong.text, strong.doubt) == (BY_GOOGLE, None)
    assert "google is usually better than argos." in map(str, strong.reasons)
    assert "argos is usually weaker than google." in map(str, weak.reasons)


async def test_a_few_picks_overrule_the_prior(service, chat):
    for thing, ding in THINGS.items():
        answers = {"google": f"Hier ist das {ding}.", "argos": f"Das {ding} liegt bei."}
        offer = await rank(service, chat, f"Here is the {thing}.", answers)
        await service.picks.add(chat, OWNER, offer, answers["argos"])
    answers = {"google": BY_GOOGLE, "argos": BY_ARGOS}
    assert (await first(service, chat, INVOICE, answers)).text == BY_ARGOS
    assert (
        await first(service, await service.chats.get("new"), INVOICE, answers)
    ).text == BY_GOOGLE


async def test_a_measured_prior_holds_for_its_pair_alone(service, chat):
    await service.database.write(save_priors, EN_DE, {"argos": 1, "google": 0.3})
    answers = {"google": BY_GOOGLE, "argos": BY_ARGOS}
    assert (await first(service, chat, INVOICE, answers)).text == BY_ARGOS
    assert (await first(service, chat, INVOICE, answers, Pair("en", "de-CH"))).text == BY_GOOGLE


@pytest.mark.parametrize("word", ["dringend", "unterschriebene", "nochmals"])
async def test_an_invented_word_does_not_lift_a_row_over_two_that_agree(service, chat, word):
    answers = {"a": BY_GOOGLE.replace("die", f"{word} die"), "b": BY_GOOGLE, "c": BY_GOOGLE}
    assert (await first(service, chat, INVOICE, answers)).text == BY_GOOGLE


@pytest.mark.parametrize(
    ("engines", "doubt"),
    [
        (["apertium"], "Only a weak engine answered, so this may be wrong."),
        (["t5", "t5#2"], "Only a weak engine answered, so this may be wrong."),
        (["t5", "argos"], "Only weak engines answered, so this may be wrong."),
        (["t5", "firefox"], "None"),
        (["llm"], "None"),
    ],
)
async def test_the_first_row_says_when_only_weak_engines_answered(service, chat, engines, doubt):
    offer = await rank(service, chat, INVOICE, dict.fromkeys(engines, BY_ARGOS))
    assert str(offer.rows[0].doubt) == doubt
    assert await service.offers.get(chat, offer.id) == offer


async def test_the_users_own_pick_is_not_doubted(service, chat):
    offer = await rank(service, chat, INVOICE, {"t5": BY_ARGOS})
    await service.picks.add(chat, OWNER, offer, BY_ARGOS)
    assert (await first(service, chat, INVOICE, {"t5": BY_ARGOS})).doubt is None


@pytest.mark.parametrize(
    ("text", "to", "answers", "rows"),
    [
        ("table", "es", ["Mesa.", "mesa"], ["mesa"]),
        ("Table", "es", ["mesa", "Mesa.", "Mesa"], ["Mesa"]),
        ("table", "de", ["Tisch.", "Tisch"], ["Tisch"]),
        ("tomorrow", "de", ["morgen", "Morgen"], ["morgen", "Morgen"]),
        ("wait", "es", ["espera", "espera..."], ["espera", "espera..."]),
    ],
)
async def test_a_capital_or_a_full_stop_makes_no_further_row(
    service, chat, text, to, answers, rows
):
    offer = await rank(service, chat, text, dict(zip("abc", answers, strict=False)), Pair("en", to))
    assert sorted(row.text for row in offer.rows) == sorted(rows)
