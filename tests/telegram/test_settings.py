import pytest

from tests.fakes.world import CASUAL, ENGINES, FORMAL, INVOICE, PLAIN

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_start_help_and_the_menu_agree_on_the_commands(world):
    person = world.person()
    assert "English ⇄ German" in (await person.ask("/start")).text
    text = (await person.ask("/help")).text
    menus = await world.telegram.until(lambda: world.telegram.called("setMyCommands"))

    assert all(f"/{entry['command']} – " in text for entry in menus[0]["commands"])
    assert "/allow" not in text
    assert "/allow" in (await world.operator.ask("/help")).text
    assert "/help" in (await person.ask("/nonsense")).text


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("fr", "English ⇄ French"),
        ("German", "English ⇄ German"),
        ("en pt-br", "English ⇄ Portuguese (Brazil)"),
        ("elvish", "I don't know the language “elvish”"),
        ("en de fr", "between one and 2"),
    ],
)
async def test_languages_as_people_type_them(world, typed, answer):
    assert answer in (await world.person().ask(f"/lang {typed}")).text


async def test_both_languages_can_be_changed_with_buttons(world):
    person = world.person()
    panel = await person.ask("/settings")
    for label in ("🌐 English ⇄ German", "French", "✓ French", "Spanish", "« Settings"):
        await person.tap(panel, label)

    assert "🌐 French ⇄ Spanish" in panel.buttons


async def test_a_new_chat_takes_the_users_language_or_asks_and_loses_nothing(launch):
    world = await launch(STARLING_LANGUAGES="")
    assert (await world.person(language="de").translate(INVOICE)).first_row == FORMAL

    person = world.person()
    question = await person.ask(INVOICE)
    await person.tap(question, "German")

    assert question.text == "English ⇄ German"
    assert "Rechnung" in person.received[-1].text


@pytest.mark.parametrize(
    ("language", "heading"),
    [("de", "Englisch → Deutsch"), ("zh-hans", "英语 → 德语"), ("sv", "English → German")],
)
async def test_the_bot_speaks_its_users_language(world, language, heading):
    sent = await world.person(language=language).translate(INVOICE)

    assert sent.text.startswith(heading)
    assert ("Why?" in sent.buttons) == (language == "sv")


async def test_formality_outranks_an_earlier_pick_and_the_cache(world):
    person, source = world.person(), "Can you send it?"
    du, sie = "Kannst du es schicken?", "Können Sie es schicken?"
    world.set_answers(source, dict.fromkeys(ENGINES, sie) | {"azure": du})
    await person.ask("/formality informal")
    sent = await person.translate(source)
    assert sent.first_row == du
    await person.tap(sent, "Use 1")

    await person.tap(await person.ask("/formality"), "Formal")

    assert (await person.translate(source)).first_row == sie


async def test_a_glossary_term_puts_its_row_first_and_warns_of_the_others(world):
    person, source = world.person(), "Your ticket is closed"
    wanted = "Ihr Vorgang ist geschlossen"
    world.set_answers(
        source, dict.fromkeys(ENGINES, "Ihr Ticket ist geschlossen") | {"llm": wanted}
    )

    await person.ask("/engines off azure")  # which is sent the term inside the text
    added = await person.ask("/glossary ticket = Vorgang")
    sent = await person.translate(source)

    assert added.text == "✓ ticket (English) = Vorgang (German)"
    assert sent.first_row == wanted
    assert "Vorgang" in sent.text.rpartition("⚠️")[2]

    listing = await person.ask("/glossary")
    await person.tap(listing, "🗑 1")
    assert "empty" in listing.text
    assert (await person.translate(source)).first_row != wanted


async def test_glossary_terms_can_be_swapped_kept_and_removed(world):
    person = world.person()
    added = await person.ask("/glossary en de: Gift = poison")
    await person.tap(added, "⇄ Swap the languages")
    await person.ask("/glossary keep Starling")
    listing = (await person.ask("/glossary")).text

    assert "Gift (German) = poison (English)" in listing
    assert "Starling stays untranslated" in listing
    await person.ask("/glossary remove starling")
    assert "stays" not in (await person.ask("/glossary")).text


async def test_an_engine_can_be_pinned_or_switched_off(world):
    person = world.person()
    await person.ask("/engines pin libretranslate")
    assert (await person.translate(INVOICE)).first_row == CASUAL

    panel = await person.ask("/engines")
    await person.tap(panel, "✓ libretranslate")
    sent = await person.translate(INVOICE)
    assert CASUAL not in sent.text
    assert "libretranslate: off" in panel.text

    await person.tap(sent, sent.use_label(PLAIN))
    azure = (await person.ask("/engines")).text.split("\n\n")[2]
    assert all(fact in azure for fact in ("azure: ready", "third party", " ms", "100% of picks"))


async def test_local_only_keeps_text_from_third_parties_even_after_forget(world):
    person = world.person()
    assert "deepl, google, azure" in (await person.ask("/privacy")).text
    await person.tap(await person.ask("/engines"), "Local engines only")
    await person.tap(await person.ask("/forget"), "Erase everything")

    await person.translate("This sentence is confidential")

    asked = {n for n in ENGINES for r in world.engines[n].requests if "confidential" in r.texts[0]}
    assert asked == {"libretranslate"}  # on loopback; the llm is too, but it takes a key
    privacy = (await person.ask("/privacy")).text
    assert "No third party" in privacy
    assert "operator can read and export" in privacy


async def test_engines_says_which_lack_the_language(world):
    person = world.person()
    await person.ask("/lang sw")

    lines = (await person.translate("Good morning to everyone")).text
    states = (await person.ask("/engines")).text

    assert "google" in lines
    assert "deepl" not in lines
    assert "deepl: ready" not in states
    assert "google: ready" in states


async def test_the_operator_is_told_once_of_a_bad_key(launch):
    world = await launch()
    world.engines["deepl"].status = 403
    for text in (INVOICE, "Where is my parcel?"):
        await world.person().translate(text)
    await world.operator.settle()

    [notice] = world.operator.received
    assert "deepl" in notice.text
