import random

import pytest

from bot.cli.protocol import MAX_CANDIDATES
from bot.ranking.taste import learner, model, store
from bot.records import MEMORY, OWNER, RULES, Pair, Phrase, Row
from tests.helpers import load, opened, rank

EN_DE = Pair("en", "de")
ANNA, BO = 1, 2
THINGS = {
    "book": "Buch",
    "photo": "Foto",
    "parcel": "Paket",
    "form": "Formular",
    "video": "Video",
    "recipe": "Rezept",
    "offer": "Angebot",
    "result": "Ergebnis",
    "song": "Lied",
    "game": "Spiel",
    "gift": "Geschenk",
    "password": "Passwort",
}
THANKS = {"a": "Danke", "b": "Danke", "c": "Vielen Dank"}


class Member:
    def __init__(self, service, chat, user=OWNER, own=(MEMORY,)):
        self.service, self.chat, self.user, self.own = service, chat, user, own

    async def rank(self, text, answers, pair=EN_DE):
        options = {"user": self.user, "own_rows": self.own}
        self.offer = await rank(self.service, self.chat, text, answers, pair, **options)
        return list(self.offer.rows)

    async def first(self, *message):
        return (await self.rank(*message))[0].text

    async def why(self, *message):
        return [str(note) for note in (await self.rank(*message))[0].reasons]

    async def pick(self, text, answers, choice, pair=EN_DE):
        await self.rank(text, answers, pair)
        return await self.service.picks.add(self.chat, self.user, self.offer, choice)

    async def prefer(self, engine, messages):
        return [await self.pick(text, answers, answers[engine]) for text, answers in messages]

    async def remove(self, pick):
        await self.service.picks.remove(self.chat, pick.id, self.user)

    async def load(self, loaded):
        await load(self.service, self.chat, loaded)

    async def taste(self):
        found = await self.service.database.read(
            store.load, store.Owner.of(self.chat.id, EN_DE, self.user)
        )
        return [tally.tolist() for tally in found.tallies], found.formality, found.has_changed


@pytest.fixture
def me(service, chat):
    return Member(service, chat)


@pytest.fixture
async def stranger(service):
    return Member(service, await service.chats.get("another"))


@pytest.fixture
def short_windows(monkeypatch):
    monkeypatch.setattr(model, "WINDOWS", (6, 4, 2))
    monkeypatch.setattr(learner, "LONG_TERM_PICKS", 6)
    monkeypatch.setattr(learner, "LATEST_PICKS", 2)


def requests(count):
    """Messages on which two engines say Sie and one says du."""
    for number in range(count):
        thing, ding = list(THINGS.items())[number % len(THINGS)]
        formal = f"Können Sie mir Ihr {ding} {number} schicken?"
        answers = {"a": formal, "b": formal, "du": f"Kannst du mir dein {ding} {number} schicken?"}
        yield f"Can you send me your {thing} {number}?", answers


def invoices(count):
    for number in range(count):
        thing, ding = list(THINGS.items())[number % len(THINGS)]
        usual = f"Die Rechnung für das {ding} {number} ist da."
        answers = {"a": usual, "b": usual, "odd": usual.replace("Rechnung", "Faktura")}
        yield f"The invoice for the {thing} {number} is here.", answers


SIE, DU = "Haben Sie heute Zeit für Ihren Bruder?", "Hast du heute Zeit für deinen Bruder?"
TIME = ("Do you have time for your brother today?", {"x": SIE, "y": SIE, "z": DU})
RECHNUNG, FAKTURA = "Wir haben die Rechnung bezahlt.", "Wir haben die Faktura bezahlt."
PAID = ("We have paid the invoice.", {"x": RECHNUNG, "y": RECHNUNG, "z": FAKTURA})


async def test_no_candidates_give_no_rows(me):
    assert await me.rank("Thanks", {}) == []


async def test_a_new_chat_gets_the_row_that_is_most_like_the_others(me):
    answers = {
        "a": "Mein Zug fährt erst am Abend ab.",
        "b": "Der Zug kommt heute spät an.",
        "c": "Der Zug kommt heute zu spät.",
        "d": "Die Bahn kommt heute spät an.",
    }
    rows = await me.rank("The train arrives late today.", answers)
    assert (rows[0].labels, rows[-1].labels) == (("b",), ("a",))


@pytest.mark.parametrize(
    "names", [("t5", "t5#2", "t5#3"), ("argos", "libretranslate", "argos#2")], ids="+".join
)
async def test_one_model_is_one_vote(me, names):
    for wordings in (["Ich mag Tee."] * 3, ["Ich mag Tee.", "Ich mag Tee!", "Ich mag den Tee."]):
        answers = dict(zip(names, wordings, strict=True))
        answers |= dict.fromkeys("xy", "Tee schmeckt mir.")
        assert await me.first("I like tea.", answers) == "Tee schmeckt mir."
        assert await me.why("I like tea.", answers) == ["2 of 3 engines agree."]


async def test_one_model_under_two_names_is_found_out(me):
    for number, ding in enumerate(THINGS.values()):
        answers = {"a": f"Das {ding}", "b": f"Das {ding}", "c": f"Ein {ding}", "d": f"Mein {ding}"}
        await me.pick(f"Thing {'abcdefghijkl'[number]}", answers, answers["acd"[number % 3]])
    answers = dict.fromkeys("ab", "Ich mag Tee.") | dict.fromkeys("cd", "Tee schmeckt mir.")
    assert await me.first("I like tea.", answers) == "Tee schmeckt mir."
    assert "2 of 3 engines agree." in await me.why("I like tea.", answers)


async def test_a_broken_majority_goes_last(me):
    answers = dict.fromkeys("abc", "Erstatte 1.350,50 EUR") | {"d": "Erstatte 1.250,50 EUR"}
    good, broken = await me.rank("Refund 1,250.50 EUR", answers)
    assert (good.labels, good.stars, broken.stars) == (("d",), 3, 1)
    assert broken.problems


async def test_a_pinned_engine_leads_until_the_user_picks_another(me):
    me.chat = await me.service.chats.change(me.chat, pinned="c")
    assert await me.first("Thanks", THANKS) == "Vielen Dank"
    await me.pick("Thanks", THANKS, "Danke")
    assert await me.first("Thanks", THANKS) == "Danke"


async def test_the_latest_pick_leads_however_often_another_was_made(me):
    for _ in range(5):
        await me.pick("Thanks", THANKS, "Danke")
    await me.pick("Thanks", THANKS, "Merci vielmals")
    first = (await me.rank("Thanks", THANKS))[0]
    assert (first.text, first.labels, first.stars) == ("Merci vielmals", (MEMORY,), 3)


async def test_a_pick_stays_in_its_chat_and_its_variant(me, stranger):
    answers = {"a": "O comboio", "b": "O comboio"}
    await me.pick("The train", answers, "O trem", Pair("en", "pt-BR"))
    assert await me.first("The train", answers, Pair("en", "pt-BR")) == "O trem"
    assert len(await me.rank("The train", answers, Pair("en", "pt"))) == 1
    assert len(await stranger.rank("The train", answers, Pair("en", "pt-BR"))) == 1


async def test_formality_outranks_a_pick_made_under_another(me):
    for formality, wording in (("informal", DU), ("formal", SIE), ("informal", DU)):
        me.chat = await me.service.chats.change(me.chat, formality=formality)
        assert await me.first(*TIME) == wording
        await me.pick(*TIME, wording)


async def test_a_near_match_weighs_but_is_never_offered(me):
    await me.load([Phrase(EN_DE, "We have not paid the invoice.", "Wir haben die Faktura nicht.")])
    rows = await me.rank(PAID[0], {"x": RECHNUNG, "z": FAKTURA})
    assert [row.text for row in rows] == [FAKTURA, RECHNUNG]
    assert "Wording shared with saved phrases: 54 of 100 (BLEU)." in map(str, rows[0].figures)


async def test_an_import_leads_unless_it_is_broken_or_overruled(me):
    await me.load([Phrase(EN_DE, "Thanks", "Merci"), Phrase(EN_DE, "Room 12", "Zimmer 21")])
    assert await me.first("Thanks", THANKS) == "Merci"
    assert await me.first("Room 12", {"a": "Raum 12"}) == "Raum 12"
    await me.pick("Thanks", THANKS, "Danke")
    await me.load([Phrase(EN_DE, "Thanks", "Besten Dank")])
    assert await me.first("Thanks", THANKS) == "Danke"


async def test_imports_teach_wording(me):
    await me.load([Phrase(EN_DE, text, answers["du"]) for text, answers in requests(5)])
    assert await me.first(*TIME) == DU


async def test_wording_is_learned_and_explained(me):
    assert await me.first(*TIME) == SIE
    await me.prefer("du", requests(3))
    assert await me.first(*TIME) == DU
    why = await me.why(*TIME)
    assert {"You usually write “du”.", "It is informal, like your latest choices."} <= set(why)


async def test_an_engine_is_learned_and_an_absent_one_has_not_lost(me):
    for thing, ding in THINGS.items():
        await me.pick(thing, {"good": ding, "poor": ding[::-1]}, ding)
    answers = {"poor": "Ich mag Tee.", "absent": "Tee schmeckt mir.", "good": "Lecker, Chai!"}
    rows = await me.rank("I like tea.", answers)
    assert [row.labels[0] for row in rows] == ["good", "absent", "poor"]
    assert "You often choose good." in map(str, rows[0].reasons)
    assert "You seldom choose poor." in map(str, rows[2].reasons)


@pytest.mark.parametrize(
    ("messages", "engine", "probe"), [(requests, "du", TIME), (invoices, "odd", PAID)]
)
async def test_a_change_of_taste_is_followed_within_ten_picks(me, messages, engine, probe):
    history = list(messages(211))
    await me.load(
        Phrase(
            EN_DE,
            text,
            a["a"],
            "use",
            shown=(Row.from_labels(a["a"], ("a", "b")), Row.from_labels(a[engine], (engine,))),
        )
        for text, a in history[:200]
    )
    assert await me.first(*probe) == probe[1]["x"]
    await me.prefer(engine, history[200:210])
    assert await me.first(*probe) == probe[1]["z"]
    assert await me.first(*history[210]) == history[210][1][engine]


async def test_one_members_taps_never_overrule_anothers(service, chat):
    anna, bo, newcomer = (Member(service, chat, user) for user in (ANNA, BO, OWNER))
    await anna.pick("Thanks", THANKS, "Vielen Dank")
    await anna.prefer("odd", invoices(2))
    for _ in range(20):
        await bo.pick("Thanks", THANKS, "Merci")
        await bo.pick(*PAID, RECHNUNG)
    assert await anna.first("Thanks", THANKS) == "Vielen Dank"
    assert await anna.first(*PAID) == FAKTURA
    assert await bo.first(*PAID) == RECHNUNG
    assert Row.from_labels("Merci", (MEMORY,)) in [
        Row.from_labels(row.text, row.labels) for row in await newcomer.rank("Thanks", THANKS)
    ]


async def test_the_chats_own_proposal_can_beat_every_engine(service, chat):
    me = Member(service, chat, own=(MEMORY, RULES))

    def shipped(number):
        answers = dict.fromkeys("abcde", f"Ihre Bestellung {number} wurde versandt")
        return f"Your order {number} has shipped", answers

    await me.pick(*shipped(4711), "Auftrag 4711 ist unterwegs")
    assert await me.first(*shipped(5090)) == "Auftrag 5090 ist unterwegs"

    for text, answers in invoices(2):
        await me.pick(text, dict.fromkeys("abcde", answers["a"]), answers["odd"])
    first, second = await me.rank(PAID[0], dict.fromkeys("abcde", RECHNUNG))
    assert (first.text, first.labels) == (FAKTURA, (RULES,))
    assert "5 of 5 engines agree." in map(str, second.reasons)


async def test_each_undo_restores_the_ranking_exactly(me, short_windows):
    history = []
    for number, (text, answers) in enumerate(requests(9)):
        before = await me.rank(*TIME), await me.rank(text, answers), await me.taste()
        choice = [answers["a"], answers["du"], f"Her mit {number}!"][number % 3]
        history.append((text, answers, before, await me.pick(text, answers, choice)))
    for text, answers, before, pick in reversed(history):
        await me.remove(pick)
        assert (await me.rank(*TIME), await me.rank(text, answers), await me.taste()) == before


@pytest.mark.parametrize("seed", range(3))
async def test_taste_is_that_of_the_picks_that_remain(me, stranger, short_windows, seed):
    rng, kept = random.Random(seed), []
    for text, answers in [*requests(10), *invoices(10)]:
        kept.append(await me.pick(text, answers, rng.choice(list(answers.values()))))
        if rng.random() < 0.4:
            await me.remove(kept.pop(rng.randrange(len(kept))))
    await stranger.load(kept)
    assert await me.taste() == await stranger.taste()
    assert await me.rank(*PAID) == await stranger.rank(*PAID)


async def test_a_restart_changes_nothing(me):
    await me.prefer("du", requests(3))
    async with opened(me.service.database.path.parents[1]) as reopened:
        assert await Member(reopened, me.chat).rank(*TIME) == await me.rank(*TIME)


async def test_a_taste_from_another_version_is_rebuilt_at_the_next_pick(me, stranger):
    made = await me.prefer("du", requests(3))
    await me.service.database.write(
        lambda db: db.execute("UPDATE tastes SET version = '', lasting = x''")
    )
    made += await me.prefer("odd", invoices(1))
    await stranger.load(made)
    assert await me.taste() == await stranger.taste()


async def test_a_large_restore_shares_its_work_among_the_users(service, chat, monkeypatch):
    monkeypatch.setattr(learner, "MAX_RELEARNED_PICKS", 40)
    await Member(service, chat).load(
        Phrase(
            EN_DE,
            text,
            a["du"],
            "use",
            user,
            shown=(Row.from_labels(a["a"], ("a",)), Row.from_labels(a["du"], ("b",))),
        )
        for user in (ANNA, BO)
        for text, a in requests(30)
    )
    for user in (ANNA, BO):
        assert (
            len(
                (
                    await service.database.read(store.load, store.Owner.of(chat.id, EN_DE, user))
                ).picks
            )
            <= 20
        )
        assert await Member(service, chat, user).first(*TIME) == DU


async def test_erasing_a_user_leaves_no_taste_of_theirs(service, chat):
    anna, bo = Member(service, chat, ANNA), Member(service, chat, BO)
    await bo.prefer("odd", invoices(2))
    before = await anna.rank(*TIME), await bo.taste()
    await anna.prefer("du", requests(3))
    await service.erase(chat, ANNA)
    assert (await anna.rank(*TIME), await bo.taste()) == before
    users = await service.database.read(lambda db: db.execute("SELECT user FROM tastes").fetchall())
    assert users == [(BO,)]


@pytest.mark.parametrize(
    "answers",
    [
        {"a": "?", "b": "\x00", "c": "😅"},
        {"": "Danke", "#": "Merci", "c#²": "Dank", "d#0": "Danke!", MEMORY: "Oh", RULES: "Ah"},
        {"a#2": "Danke", "a#3": "Merci"},
        {f"e{n}": f"Wort{chr(97 + n % 26) * n} " * 200 for n in range(MAX_CANDIDATES)},
        {"a": "Wort " * 4000, "b": "Wort " * 3999 + "Ende"},
    ],
    ids=["no words", "odd names", "no first hypothesis", "many", "long"],
)
async def test_any_candidates_are_ranked_learned_and_undone(me, answers):
    before = await me.rank("Thanks", answers)
    assert sorted(engine for row in before for engine in row.labels) == sorted(answers)
    for choice in (before[-1].text, "Etwas anderes"):
        pick = await me.pick("Thanks", answers, choice)
        recalled = [row.text for row in await me.rank("Thanks", answers) if MEMORY in row.labels]
        assert choice.strip() in recalled
        await me.remove(pick)
    assert await me.rank("Thanks", answers) == before
