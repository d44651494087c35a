import pytest

from tests.fakes.world import CASUAL, ENGINES, FORMAL, INVOICE, PLAIN

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_engines_with_one_wording_share_a_starred_row(world):
    sent = await world.person().translate(INVOICE)

    heading, credit, best, *_ = sent.text.split("\n")
    assert (heading, credit, best) == ("English → German", "1. 🌟🌟🌟 deepl, google, llm", FORMAL)
    assert f"2. 🌟🌟 azure\n{PLAIN}" in sent.text
    assert f"3. 🌟 libretranslate\n{CASUAL}" in sent.text
    assert sent.styled("b")[:2] == ["Können", "senden"]
    assert list(sent.buttons) == ["Use 1", "Use 2", "Use 3", "Why?", "Edit", "⇄"]


async def test_use_shows_only_the_picked_text_and_puts_it_first_next_time(world):
    person = world.person()
    sent = await person.translate(INVOICE)

    assert await person.tap(sent, "Use 3") == "Saved"

    assert (sent.text, sent.styled("code"), list(sent.buttons)) == (CASUAL, [CASUAL], ["Undo"])
    assert (await person.translate(INVOICE.replace(" ", "  ", 1))).first_row == CASUAL
    assert (await world.person().translate(INVOICE)).first_row == FORMAL


async def test_the_latest_pick_beats_five_older_ones(world):
    person = world.person()
    for text in [PLAIN] * 5 + [CASUAL]:
        sent = await person.translate(INVOICE)
        await person.tap(sent, sent.use_label(text))

    assert (await person.translate(INVOICE)).first_row == CASUAL


async def test_undo_brings_the_list_back_and_leaves_no_trace(world):
    person = world.person()
    sent = await person.translate(INVOICE)
    before = sent.text
    await person.tap(sent, "Use 3")
    assert CASUAL in await person.corpus()

    await person.tap(sent, "Undo")

    assert sent.text == before
    assert (await person.translate(INVOICE)).text == before
    assert await person.corpus() == ""


async def test_a_second_choice_for_one_message_replaces_the_first(world):
    person = world.person()
    sent = await person.translate(INVOICE)
    buttons = dict(sent.buttons)
    for label in ("Use 2", "Use 3"):
        await person.tap(sent, data=buttons[label])

    corpus = await person.corpus()
    assert CASUAL in corpus
    assert PLAIN not in corpus


async def test_another_chats_button_is_refused(world):
    owner, other = world.person(), world.person()
    theirs = await owner.translate(INVOICE)
    own = await other.translate(INVOICE)

    assert "expired" in await other.tap(own, data=theirs.buttons["Use 3"])
    assert await other.corpus() == await owner.corpus() == ""


@pytest.mark.parametrize(
    "data", ["use", "use:1:x", "use:²:1", f"use:{'9' * 30}:1", "use:{id}:0", "use:{id}:9", "no:1"]
)
async def test_a_button_that_was_never_sent_has_expired(world, data):
    person = world.person()
    sent = await person.translate(INVOICE)
    offer = sent.buttons["Use 1"].split(":")[1]

    assert "expired" in await person.tap(sent, data=data.format(id=offer))


async def test_a_long_row_is_stored_once_when_tapped_twice_after_a_restart(launch):
    world = await launch(STARLING_LANGUAGES="en,ru")
    source = "We have received your parcel at the warehouse and will check its contents soon. " * 2
    row = (
        "Мы получили вашу посылку на складе и в самое ближайшее время проверим её содержимое. " * 2
    )
    source, row = source + "Thank you for waiting.", row + "Благодарим вас за ваше ожидание."
    world.set_answers(source, row)
    person = world.person()
    sent = await person.translate(source)
    button = sent.buttons["Use 1"]

    await world.bot.stop()
    await world.bot.start()
    answers = [await person.tap(sent, data=button) for _ in range(2)]

    assert len(row) > 200
    assert answers == ["Saved", "Saved"]
    assert (await person.corpus()).count(row) == 1


async def test_edit_stores_only_a_reply_to_its_prompt(world):
    person, own = world.person(), "Schick mir bitte heute die Rechnung!"
    sent = await person.translate(INVOICE)
    await person.tap(sent, "Edit")
    prompt = person.received[-1]
    assert prompt.fields["reply_markup"]["force_reply"]

    assert "Use 1" in (await person.translate("Good morning to you all")).buttons
    await person.ask(own, reply_to_message=world.telegram.as_json(prompt))

    assert sent.text == own
    assert (await person.translate(INVOICE)).first_row == own


async def test_a_cancelled_prompt_takes_no_wording(world):
    person = world.person()
    await person.tap(await person.translate(INVOICE), "Edit")
    prompt = person.received[-1]

    assert (await person.ask("/cancel")).text == "Cancelled."
    reply = await person.translate("Good evening", reply_to_message=world.telegram.as_json(prompt))

    assert prompt.deleted
    assert "Use 1" in reply.buttons
    assert await person.corpus() == ""


async def test_a_reply_to_an_expired_prompt_is_translated(world):
    person = world.person()
    await person.tap(await person.translate(INVOICE), "Edit")
    prompt = person.received[-1]
    with world.open_database() as db:
        db.execute("UPDATE prompts SET created = created - 3600")

    notice = await person.ask("Good night", reply_to_message=world.telegram.as_json(prompt))
    await person.settle()

    assert "expired" in notice.text
    assert "Use 1" in person.received[-1].buttons
    assert await person.corpus() == ""


@pytest.mark.parametrize("word", ["Gift", "die", "ok"])
async def test_an_ambiguous_word_gets_a_guess_that_one_tap_flips(world, word):
    person = world.person()
    sent = await person.translate(word)
    guess = sent.text.split("\n")[0]

    await person.tap(sent, "⇄")

    assert {guess, sent.text.split("\n")[0]} == {"English → German", "German → English"}


async def test_a_third_language_goes_to_the_first(world):
    sent = await world.person().translate("Pourriez-vous m'envoyer la facture aujourd'hui, merci ?")

    assert sent.text.startswith("French → English")


async def test_markup_in_a_message_stays_text(world):
    person, row = world.person(), "Benenne my_file um, wenn a<b & 2*3 [x </code>"
    world.set_answers("Rename my_file if a<b & 2*3 [x </code>", row)
    sent = await person.translate("Rename my_file if a<b & 2*3 [x </code>")
    assert sent.first_row == row

    await person.tap(sent, "Use 1")
    assert sent.text == row


async def test_why_gives_reasons_and_a_back_translation(world):
    person = world.person()
    world.set_answers(FORMAL, "Could you send me the bill today, please?")
    await person.tap(await person.translate(INVOICE), "Why?")

    [why] = await world.telegram.until(lambda: person.received[1:])

    assert "3 of 5 engines agree" in why.text
    assert "↩ Could you send me the bill today, please?" in why.text


async def test_a_working_engines_row_is_shown_while_the_others_fail(launch):
    world = await launch()
    world.engines["deepl"].status = 429
    world.engines["google"].translate = lambda *_: ""
    world.engines["azure"].delay = 600
    world.engines["llm"].status = 500

    sent = await world.person().ask(INVOICE)

    assert f"libretranslate\n{CASUAL}" in sent.text
    assert "Still to come: azure" in sent.text


async def test_when_no_engine_answers_the_reply_says_why(launch):
    world = await launch()
    for name in ENGINES:
        world.engines[name].status = 500

    sent = await world.person().ask(INVOICE)

    assert sent.text.startswith("No engine could translate this (English → German).")
    assert all(f"\n{name} " in sent.text for name in ENGINES)
    assert "/engines" in sent.text


async def test_late_answers_arrive_in_one_edit_and_an_early_button_keeps_its_text(launch):
    world = await launch()
    world.engines["deepl"].delay, world.engines["google"].delay = 2, 2.2
    person = world.person()

    sent = await person.ask(INVOICE)
    early = sent.buttons[sent.use_label(CASUAL)]
    assert "Still to come: deepl, google" in sent.text
    await world.telegram.until(lambda: sent.edits)
    assert "deepl, google, llm" in sent.text
    assert "Still to come" not in sent.text

    await person.tap(sent, data=early)
    assert (sent.text, sent.edits) == (CASUAL, 2)
    assert "deepl" not in (await person.ask("/export jsonl")).file.content.decode()


async def test_a_late_answer_never_replaces_a_pick(launch):
    world = await launch()
    world.engines["deepl"].delay = 2
    person = world.person()
    sent = await person.ask(INVOICE)

    await person.tap(sent, sent.use_label(PLAIN))
    assert await world.bot.stop() == 0  # which waits for the late answer

    assert (sent.text, sent.edits) == (PLAIN, 1)


async def test_a_majority_with_a_wrong_number_waits_for_a_slow_correct_answer(launch):
    world = await launch()
    source = "Please refund 1,250.50 EUR"
    answers = dict.fromkeys(ENGINES, "Bitte erstatten Sie 1.350,50 EUR")
    world.set_answers(source, answers | {"llm": "Bitte erstatten Sie 1.250,50 EUR"})
    world.engines["llm"].delay = 1

    sent = await world.person().ask(source)

    assert sent.first_row == "Bitte erstatten Sie 1.250,50 EUR"
    assert "⚠️" in sent.text


async def test_an_edited_message_changes_its_reply_and_withdraws_old_buttons(world):
    person = world.person()
    world.set_answers("Meet at 5", "Treffen um 5")
    world.set_answers("Meet at 7", "Treffen um 7")
    message = person.write("Meet at 5")
    [sent] = await world.telegram.until(lambda: person.received)
    old = sent.buttons["Use 1"]

    person.edit(message, "Meet at 7")
    await world.telegram.until(lambda: "Treffen um 7" in sent.text)
    edits = sent.edits
    person.edit(message, "Meet at 7")
    await person.settle()

    assert (person.received, sent.edits) == ([sent], edits)
    assert "expired" in await person.tap(sent, data=old)


async def test_an_edit_is_answered_anew_if_the_reply_was_deleted(world):
    person = world.person()
    message = person.write("Where is the station?")
    [sent] = await world.telegram.until(lambda: person.received)
    sent.deleted = True

    person.edit(message, INVOICE)

    [again] = await world.telegram.until(lambda: person.received)
    assert "Rechnung" in again.text


async def test_a_text_too_long_for_one_reply_comes_in_parts_and_is_picked_whole(launch):
    world = await launch()
    sentences = [f"Parcel {n} has arrived at the warehouse." for n in range(100, 197)]
    source = " ".join(sentences)
    places = dict(zip(ENGINES, ["Lager", "Depot", "Speicher", "Magazin", "Warenhaus"], strict=True))

    def translated(text, place):
        text = text.replace("Parcel", "Das Paket")
        return text.replace("has arrived at the warehouse", f"ist jetzt im {place} angekommen")

    for name, place in places.items():
        world.engines[name].translate = lambda text, *_, place=place: translated(text, place)
    person = world.person()
    person.write(source)
    await person.settle()
    await world.telegram.until(lambda: "Use 5" in person.received[-1].buttons)

    shown = "".join(sent.text for sent in person.received)
    rows = [translated(source, place) for place in places.values()]
    assert len(source) > 3900
    assert all(row in shown for row in rows)
    assert not any(sent.buttons for sent in person.received[:-1])

    await person.tap(person.received[-1], "Use 5")
    chosen = "".join(sent.text for sent in person.received)
    assert chosen == max(rows, key=shown.index)
    assert chosen in await person.corpus()


async def test_code_links_and_mentions_keep_their_formatting(launch):
    world = await launch()
    world.translate_by_replacing(
        {"Run": "Starte", "and read": "und lies", "the manual": "das Handbuch"}
    )
    entities = [
        {"type": "code", "offset": 7, "length": 8},
        {"type": "text_link", "offset": 25, "length": 10, "url": "https://example.org/?a=1&b=2"},
        {"type": "text_mention", "offset": 37, "length": 3, "user": world.person().user},
    ]

    sent = await world.person().ask("😀 Run make Run and read the manual, Run", entities=entities)

    assert sent.styled("code") == ["make Run"]
    assert ("a", 'href="https://example.org/?a=1&b=2"', "the manual") in sent.styles
    assert any("tg://user" in attributes for _, attributes, _ in sent.styles)


async def test_an_album_gets_one_reply_for_its_caption(world):
    person = world.person()
    photo = [{"file_id": "p", "file_unique_id": "p", "width": 1, "height": 1}]
    for caption in ({}, {"caption": INVOICE}, {}):
        person.write(photo=photo, media_group_id="album", **caption)
    await person.settle()

    [sent] = person.received
    assert "Rechnung" in sent.text


async def test_a_forwarded_command_is_not_obeyed(world):
    origin = {"type": "hidden_user", "sender_user_name": "Someone", "date": 1}

    sent = await world.person().translate("/lang fr is what you should type", forward_origin=origin)

    assert sent.text.startswith("English → German")


async def test_replies_keep_their_order_when_the_first_is_slow(launch):
    world = await launch()
    person = world.person()
    await person.translate(INVOICE)  # cached from now on
    world.delay_engines(0.5)

    written = [person.write(text)["message_id"] for text in ("Where is my parcel?", INVOICE)]
    await person.settle()

    assert [sent.quoted for sent in person.received[1:]] == written


async def test_a_user_over_the_daily_limit_reaches_no_engine(launch):
    world = await launch(STARLING_FAIR_USE="60")
    person = world.person()
    await person.translate(INVOICE)
    asked = world.engine_request_count()

    assert "limit of 60 characters" in (await person.ask("And where is my parcel now?")).text
    assert world.engine_request_count() == asked
    for _ in range(2):
        assert (await world.operator.translate(INVOICE)).first_row == FORMAL


async def test_editing_ones_own_wording_corrects_the_pick(world):
    person = world.person()
    sent = await person.translate(INVOICE)
    await person.tap(sent, "Edit")
    prompt = world.telegram.as_json(person.received[-1])

    person.edit(person.write("Die Rechnug, bitte", reply_to_message=prompt), "Die Rechnung, bitte")
    await person.settle()

    assert sent.text == "Die Rechnung, bitte"
    assert "Rechnug" not in await person.corpus()
