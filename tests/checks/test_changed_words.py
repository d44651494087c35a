"""Units, currencies, months, swapped numbers, negations, names and placeholders."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from icu4py.messageformat import MessageFormat

from bot.checks.checker import Checker
from bot.engines.masking import mask_request
from bot.records import Pair, Request
from tests.helpers import EN_DE, opened, rank

LANGUAGES = [
    *("en", "de", "es", "fr", "it", "pt", "nl", "pl", "cs", "ru", "uk", "tr", "ar", "hi"),
    "zh",
    "ja",
    "ko",
]
DROPPED = "It leaves out a negation, so it may say the opposite."
ADDED = "It adds a negation, so it may say the opposite."
PIECES = [*"50$€ 月不ß(?,", "1,5", "m", "mg", "ft", "°F", "May", "juin", "not", "не", "Anna", "%s"]
# The same sentence with and without its negation.
NEGATED = {
    "en": ("The shop is not open today.", "The shop is open today."),
    "de": ("Der Laden ist heute nicht geöffnet.", "Der Laden ist heute geöffnet."),
    "es": ("La tienda no está abierta hoy.", "La tienda está abierta hoy."),
    "fr": ("Le magasin n'est pas ouvert aujourd'hui.", "Le magasin est ouvert aujourd'hui."),
    "it": ("Il negozio non è aperto oggi.", "Il negozio è aperto oggi."),
    "pt": ("A loja não está aberta hoje.", "A loja está aberta hoje."),
    "nl": ("De winkel is vandaag niet open.", "De winkel is vandaag open."),
    "pl": ("Sklep nie jest dziś otwarty.", "Sklep jest dziś otwarty."),
    "cs": ("Obchod dnes není otevřený.", "Obchod je dnes otevřený."),
    "ru": ("Магазин сегодня не работает.", "Магазин сегодня работает."),
    "uk": ("Магазин сьогодні не працює.", "Магазин сьогодні працює."),
    "tr": ("Dükkan bugün çalışmıyor.", "Dükkan bugün çalışıyor."),
    "ar": ("المتجر ليس مفتوحا اليوم.", "المتجر مفتوح اليوم."),
    "hi": ("दुकान आज खुली नहीं है।", "दुकान आज खुली है।"),
    "zh": ("商店今天不营业。", "商店今天营业。"),
    "ja": ("店は今日営業していません。", "店は今日営業しています。"),
    "ko": ("가게는 오늘 영업하지 않습니다.", "가게는 오늘 영업합니다."),
}


def notes(pair, source, *texts):
    problems = Checker(Request(source, Pair(*pair.split(">")))).check(texts)
    return [" ".join(map(str, each.errors)) for each in problems]


@pytest.mark.parametrize(
    ("pair", "source", "text", "wrong", "right"),
    [
        (
            "en>de",
            "The wall is 10 feet high.",
            "Die Mauer ist 10 Meter hoch.",
            "10 Meter",
            "10 feet",
        ),
        ("en>de", "Take 5 mg daily.", "Nimm täglich 5 g.", "5 g", "5 mg"),
        ("en>de", "A 10-foot wall", "Eine 10 m hohe Mauer", "10 m", "10-foot"),
        (
            "en>de",
            "It is ten miles away.",
            "Es ist zehn Kilometer weit.",
            "zehn Kilometer",
            "ten miles",
        ),
        ("en>es", "Take 5 grams.", "Tome 5 miligramos.", "5 miligramos", "5 grams"),
        ("en>fr", "Bake at 350°F.", "Cuire à 350 °C.", "350 °C", "350°F"),
        ("en>ru", "Wait 3 weeks.", "Подождите 3 дня.", "3 дня", "3 weeks"),
        ("en>zh", "Wait 3 hours.", "等3天。", "3天", "3 hours"),
        ("en>de", "It costs $350.", "Es kostet 350 €.", "350 €", "$350"),
        ("en>pl", "It costs 20 pounds.", "To kosztuje 20 złotych.", "20 złotych", "20 pounds"),
        ("en>ja", "It costs $350.", "350円です。", "350円", "$350"),
        ("en>ko", "It costs $350.", "350원입니다.", "350원", "$350"),
        ("en>ru", "It costs $5 million.", "Это стоит 5 млн рублей.", "5 млн рублей", "$5 million"),
        ("de>en", "Es kostet 40 Franken.", "It costs EUR 40.", "EUR 40", "40 Franken"),
        ("en>de", "Come on 3 June.", "Komm am 3. Juli.", "Juli", "June"),
        ("en>de", "You may come in June.", "Du darfst im März kommen.", "März", "June"),
        ("en>cs", "Come on 3 June.", "Přijďte 3. července.", "července", "June"),
        ("en>ru", "We open in March.", "Мы открываемся в апреле.", "апреле", "March"),
        ("en>ru", "We met in June.", "Мы встретились в июле.", "июле", "June"),
        ("en>tr", "We open on Jan 5.", "5 Şubat'ta açıyoruz.", "Şubat", "Jan"),
        ("en>hi", "Come on 3 June.", "3 जुलाई को आइए।", "जुलाई", "June"),
        ("en>ar", "Come on 3 June.", "تعال في 3 يوليو.", "يوليو", "June"),
    ],
)
def test_a_changed_unit_currency_or_month(pair, source, text, wrong, right):
    [note] = notes(pair, source, text)
    assert note == f"It has {wrong} where the original has {right}."


@pytest.mark.parametrize(
    ("pair", "source", "text"),
    [
        ("en>de", "The wall is 10 feet high.", "Die Mauer ist 3 Meter hoch."),
        ("en>de", "The wall is 10 feet high.", "Die Mauer ist 10 Fuß (3,05 m) hoch."),
        ("en>de", "He is 6 feet 2 inches tall.", "Er ist 1,88 m groß."),
        ("en>de", "It takes 2 hours 20 minutes.", "Es dauert 140 Minuten."),
        ("en>de", "Take 500 mg daily.", "Nimm täglich 0,5 g."),
        ("en>de", "It takes 2 weeks.", "Es dauert 14 Tage."),
        ("en>de", "It takes two weeks.", "Es dauert 14 Tage."),
        ("en>de", "Bake at 350°F.", "Bei 175 °C backen."),
        ("en>de", "It is 14°F outside.", "Draußen sind es -10 °C."),
        ("en>de", "It weighs 2 pounds.", "Es wiegt 2 Pfund."),
        ("en>de", "It costs £20.", "Es kostet 20 Pfund."),
        ("en>de", "Drive at 50 mph.", "Fahre mit 80 km/h."),
        ("en>ru", "It costs $350.", "Это стоит 350 долларов."),
        ("en>tr", "It costs $350.", "Fiyatı 350 dolar."),
        ("en>zh", "It costs $350.", "价格是350美元。"),
        ("zh>en", "价格是350元。", "It costs 350 yuan."),
        ("en>ja", "It costs $350.", "350ドルです。"),
        ("en>ja", "I was born in the 80s.", "80年代に生まれました。"),
        ("en>de", "You may ask Julia.", "Du darfst Julia fragen."),
        ("en>de", "Take 2 pills every 8 hours.", "Nimm alle 8 Stunden 2 Tabletten."),
        ("en>de", "That's not bad at all.", "Das ist ziemlich gut."),
        ("en>es", "Don't worry about the money.", "Tranquilo por el dinero."),
    ],
)
def test_a_right_row_passes_alone(pair, source, text):
    assert notes(pair, source, text) == [""]


@pytest.mark.parametrize("language", LANGUAGES[1:])
@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        ("15 mg", "unit/milligram", "unit/gram"),
        ("15 feet", "unit/foot", "unit/meter"),
        ("15 hours", "unit/hour", "unit/minute"),
        ("$15", "currency/USD", "currency/EUR"),
    ],
)
def test_units_are_known_in_each_language(language, source, right, wrong):
    def written(unit):
        skeleton = f"{unit} unit-width-full-name precision-integer"
        return MessageFormat(f"{{n,number,::{skeleton}}}", language).format({"n": 15})

    assert "where the original has" not in notes(f"en>{language}", source, written(right))[0]
    assert "where the original has" in notes(f"en>{language}", source, written(wrong))[0]


def test_swapped_numbers():
    assert notes("en>de", "2 pills every 8 hours", "8 Tabletten alle 2 Stunden") == [
        "2 and 8 hours have changed places."
    ]
    rows = ["3 Erwachsene und 2 Kinder", "2 Erwachsene und 3 Kinder", "3 Kinder und 2 Erwachsene"]
    expected = ["2 and 3 have changed places.", "", ""]
    assert notes("en>de", "2 adults and 3 children", *rows) == expected


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_a_dropped_or_added_negation(language):
    for source, target in (("en", language), (language, "en")):
        negated, plain = NEGATED[source]
        assert notes(f"{source}>{target}", negated, *NEGATED[target]) == ["", DROPPED]
        assert notes(f"{source}>{target}", plain, *NEGATED[target]) == [ADDED, ""]


@pytest.mark.parametrize(
    ("pair", "source", "rows"),
    [
        ("en>de", "The food was not bad.", ["Das Essen war gut.", "Das Essen war nicht schlecht."]),
        ("en>de", "Unfortunately not.", ["Leider nicht.", "Leider nein."]),
        ("en>de", "That is impossible.", ["Das ist nicht möglich.", "Das ist unmöglich."]),
        ("en>de", "Tea without milk", ["Tee, keine Milch", "Tee ohne Milch"]),
        ("en>de", "You're coming, aren't you?", ["Du kommst, oder?", "Du kommst, nicht wahr?"]),
        (
            "en>de",
            "It won't open until ten.",
            ["Es öffnet erst um zehn.", "Es öffnet nicht vor zehn."],
        ),
        (
            "en>de",
            "Don't forget the keys.",
            ["Denk an die Schlüssel.", "Vergiss die Schlüssel nicht."],
        ),
        ("en>fr", "I only have tea.", ["Je n'ai que du thé.", "J'ai du thé seulement."]),
        ("en>fr", "I don't know him.", ["Je le connais pas.", "Je ne le connais pas."]),
        ("en>ru", "Nobody came today.", ["Сегодня никто не пришёл.", "Сегодня не пришли."]),
        ("en>ru", "Would you like tea?", ["Не хотите чаю?", "Хотите чаю?"]),
        ("en>ru", "Wait until he comes.", ["Жди, пока он не придёт.", "Жди, пока он придёт."]),
        ("en>ja", "I must go today.", ["今日行かなければなりません。", "今日行く必要があります。"]),
        ("en>fi", "The shop is not open.", ["Kauppa ei ole auki.", "Kauppa on auki."]),
        (
            "en>de",
            "We fly to Germany today.",
            ["Wir fliegen heute nach Deutschland.", "Wir fliegen heute nach Germany."],
        ),
        (
            "en>de",
            "We fly to Munich today.",
            ["Wir fliegen heute nach München.", "Wir fliegen heute nach Munich."],
        ),
        (
            "en>de",
            "Go to your Home screen.",
            ["Gehe zum Startbildschirm.", "Gehe zum Home-Bildschirm."],
        ),
        ("en>ru", "Give it to Anna today.", ["Отдай это сегодня Анне.", "Отдай это сегодня Anna."]),
        (
            "en>pl",
            "I talked to Peter today.",
            ["Rozmawiałem dziś z Piotrem.", "Rozmawiałem dziś z Peterem."],
        ),
        ("en>zh", "I talked to Anna today.", ["我今天和安娜谈过了。", "我今天和Anna谈过了。"]),
    ],
)
def test_right_rows_pass_beside_each_other(pair, source, rows):
    assert notes(pair, source, *rows) == [""] * len(rows)


def test_a_negated_verb_needs_no_equal_wording():
    rows = ["Ich habe das Paket erhalten.", "Das Päckchen ist nicht angekommen."]
    assert notes("en>de", "I didn't receive the parcel.", *rows) == [DROPPED, ""]


def test_a_prohibition_needs_no_rival():
    source = "Do not take these pills with alcohol."
    assert notes("en>de", source, "Nehmen Sie diese Pillen mit Alkohol.") == [DROPPED]
    assert notes("en>de", source, "Nehmen Sie diese Pillen ohne Alkohol.") == [""]


@pytest.mark.parametrize(
    ("pair", "source", "template", "right", "wrong", "name"),
    [
        (
            "en>de",
            "Give the keys to Anna today.",
            "Gib {} heute die Schlüssel.",
            "Anna",
            "Maria",
            "Anna",
        ),
        (
            "en>ru",
            "Give the keys to Anna today.",
            "Отдай ключи {} сегодня.",
            "Анне",
            "Марии",
            "Anna",
        ),
        (
            "ru>en",
            "Вчера я видел Гагарина в парке.",
            "I saw {} in the park.",
            "Gagarin",
            "Smith",
            "Гагарина",
        ),
        (
            "ja>en",
            "昨日ガガーリンに会った。",
            "I met {} yesterday.",
            "Gagarin",
            "Smith",
            "ガガーリン",
        ),
        ("zh>en", "我们明天飞往德国。", "We fly to {} tomorrow.", "Germany", "Spain", "德国"),
    ],
)
def test_a_replaced_or_dropped_name(pair, source, template, right, wrong, name):
    rows = [template.format(each) for each in (right, wrong, "")]
    replaced = f"It has {wrong} where the original has {name}."
    assert notes(pair, source, *rows) == ["", replaced, f"{name} is missing."]


@pytest.mark.parametrize(
    "placeholder",
    [
        "{name}",
        "{0}",
        "{}",
        "{price:.2f}",
        "{{name}}",
        "{{ user.name }}",
        "${name}",
        "%{name}",
        "%s",
        "%.2f",
        "%(owner)s",
        "%1$d",
    ],
)
def test_a_placeholder_is_hidden_from_engines_and_must_survive(placeholder):
    source = f"Hello {placeholder}, your order has left."
    assert mask_request(Request(source, EN_DE)).text == "Hello [0], your order has left."
    rows = [f"Hallo {each}, deine Bestellung ist raus." for each in (placeholder, "{Kunde}")]
    assert notes("en>de", source, *rows) == ["", f"{placeholder} is missing."]


@pytest.mark.parametrize(
    "text", ["50% sure", "50%sure", "a 5 % fee", "100%ig", "%50 indirim", "{not a variable}"]
)
def test_percentages_and_prose_in_braces_are_no_placeholders(text):
    assert mask_request(Request(text, EN_DE)).text == text


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(LANGUAGES), st.lists(st.sampled_from(PIECES)))
def test_a_text_never_differs_from_itself(language, pieces):
    text = "".join(pieces)
    assert "original has" not in notes(f"{language}>{language}", text, text, text + " ")[0]


@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        ("It costs $350.", "Es kostet 350 $.", "Es kostet 350 €."),
        (
            "I can't come on Friday.",
            "Ich kann am Freitag nicht kommen.",
            "Ich kann am Freitag kommen.",
        ),
    ],
)
async def test_the_right_row_is_first_although_outvoted(tmp_path, source, right, wrong):
    async with opened(tmp_path) as service:
        chat = await service.chats.get("chat")
        ranking = await rank(service, chat, source, {"google": wrong, "azure": wrong, "t5": right})
    assert [row.text for row in ranking.rows] == [right, wrong]
