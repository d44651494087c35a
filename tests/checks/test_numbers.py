import pytest
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st
from icu4py.messageformat import MessageFormat

from bot.checks.numbers.comparison import first_difference
from bot.checks.numbers.parsing import Numbers


def note(pair, source, text):
    source_language, target_language = pair.split(">")
    difference = first_difference(Numbers(source, source_language), Numbers(text, target_language))
    return str(difference or "")


@pytest.mark.parametrize(
    ("pair", "source", "text"),
    [
        ("en>de", "1,250.50 EUR", "1.250,50 EUR"),
        ("en>de", "1,250.50 EUR", "1,250.50 EUR"),
        ("en>fr", "1,250.50 EUR", "1\u202f250,5 EUR"),
        ("en>de-CH", "1,250.50", "1’250.50"),
        ("en>de", "3.125 kg", "3,125 kg"),
        ("en>ar", "1,250.50", "١٬٢٥٠٫٥٠"),
        ("en>hi", "1,250,000", "१२,५०,०००"),
        ("en>hi", "2.5 million", "25 लाख"),
        ("en>hi", "5 million", "5 मिलियन"),
        ("en>ja", "35,000 yen", "３万５０００円"),
        ("en>zh", "$1.2 billion", "12亿美元"),
        ("en>zh", "over 2 million", "200多万"),
        ("en>ko", "150 million won", "1억 5천만 원"),
        ("en>es", "3 billion", "3 mil millones"),
        ("en>ru", "$5m", "5 млн долларов"),
        ("en>de", "5 to 6 million", "5 Millionen bis 6 Millionen"),
        ("en>de", "at 3pm", "um 15:00 Uhr"),
        ("en>fr", "at 7:30 p.m.", "à 19h30"),
        ("en>de", "at 7:30", "um halb acht"),
        ("en>ja", "at 7:30", "7時半に"),
        ("en>pl", "at 5 pm", "o siedemnastej"),
        ("en>ru", "at five", "в 17 часов"),
        ("en>de", "on 03/12/2021", "am 12.03.2021"),
        ("en>zh", "on March 12, 2021", "2021年3月12日"),
        ("de>en", "am 12.03.21", "on 12 March 2021"),
        ("en>th", "in 2024", "ในปี ๒๕๖๗"),
        ("en>fr", "the 19th century", "le XIXe siècle"),
        ("en>zh", "the 1980s", "20世纪80年代"),
        ("en>zh", "20% off", "打8折"),
        ("en>de", "It is -5 degrees", "Es sind minus 5 Grad"),
        ("en>de", "50 feet", "15 Meter"),
        ("en>de", "Call 0800 123 4567", "Ruf 0800-1234567 an"),
        ("en>de", "250 people", "zweihundertfünfzig Leute"),
        ("en>ja", "two hundred and five", "205"),
        ("en>ru", "with 3 friends", "с тремя друзьями"),
        ("en>uk", "5 days", "п’ять днів"),
        ("en>fa", "21 days", "بیست و یک روز"),
        ("en>ar", "3 days", "لثلاثة أيام"),
        ("en>ar", "2 days", "يومين"),
        ("en>ko", "3 people", "세 명"),
        ("en>th", "21 days", "ยี่สิบเอ็ดวัน"),
        ("en>bn", "5 days", "পাঁচ দিন"),
        ("en>ja", "half an hour", "30分"),
        ("en>de", "half past six", "halb sieben"),
        ("en>fr", "ninety-one", "quatre-vingt-onze"),
        ("en>zh", "COVID-19 cases", "新冠病例"),
        ("en>de", "the 1980s", "die 80er"),
        ("en>fr", "the 1980s", "les années 80"),
        ("de>en", "Sommer 1999", "summer of '99"),
        ("en>de", "the 2019-20 season", "die Saison 2019/2020"),
        ("en>de", "from 3 to 5 pm", "von 15 bis 17 Uhr"),
        ("en>de", "at 4, 7, and 9:40", "um 16, 19 und 21:40"),
        ("en>zh", "the 1880s", "19 世纪 80 年代"),
        ("en>de", "9 am to 9 pm", "9 bis 21 Uhr"),
        ("en>de", "at 12:30 am", "um 0:30 Uhr"),
        ("de>en", "um 5 am Bahnhof", "at 5 pm at the station"),
        ("en>de", "at 0500 hours", "um 5 Uhr"),
        ("en>de", "on 05 May", "am 5. Mai"),
        ("en>de", "Call 0171 234567", "Ruf 0171234567 an"),
        ("en>de", "Order AB-12", "AB12-Bestellung"),
        ("en>ru", "Order AB-12", "Заказ АБ-12"),
        ("en>fr", "in Q3", "au T3"),
        ("de>en", "um halb 8", "at half past seven"),
        ("en>ru", "Table for 4", "Столик на четверых"),
        ("en>pl", "Table for 2", "Stolik dla dwojga"),
        ("en>fi", "in 2 days", "kahden päivän kuluttua"),
        ("en>fr", "Open 24/7", "Ouvert 24h/24 et 7j/7"),
        ("en>de", "Open 24/7", "24 Stunden an 7 Tagen geöffnet"),
        ("en>es", "1/2 cup", "Media taza"),
        ("en>de", "½ cup", "Eine halbe Tasse"),
    ],
)
def test_the_same_number_in_another_form_passes(pair, source, text):
    assert note(pair, source, text) == ""


@pytest.mark.parametrize(
    ("pair", "source", "text", "expected"),
    [
        ("en>de", "1,250.50", "1.250,05", "It has 1.250,05 where the original has 1,250.50."),
        ("en>de", "1,250.50", "1.250", "It has 1.250 where the original has 1,250.50."),
        ("en>de", "41,000 people", "41 Leute", "It has 41 where the original has 41,000."),
        ("en>de", "1.5 kg", "15 kg", "It has 15 where the original has 1.5."),
        ("en>de", "5 boxes", "17 Kisten", "It has 17 where the original has 5."),
        ("en>de", "at 7:30", "um 8:30", "It has 8:30 where the original has 7:30."),
        ("en>zh", "3 billion", "3亿", "It has 3亿 where the original has 3 billion."),
        (
            "en>de",
            "3 billion",
            "3 Billionen",
            "It has 3 billionen where the original has 3 billion.",
        ),
        ("en>de", "3 million euros", "3 Euro", "3 million is missing."),
        ("en>de", "at six", "um sieben", "It has sieben where the original has six."),
        ("en>fa", "Order AB-12", "سفارش AB-۱۳", "It has 13 where the original has 12."),
        ("en>de", "It is -5 degrees", "Es sind 5 Grad", "-5 is missing."),
        ("en>de", "Order 2045", "Bestellung 45", "It has 45 where the original has 2045."),
        ("en>de", "At 10:00, 3 cups", "Um 10:00, 15 Tassen", "It has 15 where the original has 3."),
        ("en>de", "at 5 am", "um 17 Uhr", "It has 17 where the original has 5 am."),
        ("de>en", "um 17:30", "at 5:30 am", "It has 5:30 am where the original has 17:30."),
        ("en>es", "at 5 am", "a las 5 p.m.", "It has 5 p.m. where the original has 5 am."),
        ("en>de", "PIN 0042", "PIN 42", "0042 is missing."),
        ("en>de", "Call 0171 234567", "Ruf 171 234567 an", "0171 is missing."),
        ("en>de", "Call 030 123 456", "Ruf 30 123 456 an", "030 123 456 is missing."),
        ("en>ja", "Order AB-12", "注文AC-12は", "It has AC-12 where the original has AB-12."),
        ("en>de", "on 17/7", "am 17/8", "It has 8 where the original has 7."),
        ("en>es", "1/2 cup", "Taza", "1 is missing."),
        ("en>de", "2 pizzas", "Pizzen", "2 is missing."),
        ("en>de", "sixty days", "6 Tage", "The original has no 6."),
        ("en>de", "Order 4711", "Bestellung 4711 5090", "The original has no 5090."),
    ],
)
def test_a_wrong_number_is_named(pair, source, text, expected):
    assert note(pair, source, text) == expected


AMOUNTS = st.decimals(100, 10**9, places=2)


@given(AMOUNTS, AMOUNTS, st.sampled_from(["de", "fr", "hi", "ru", "es", "ja", "pt"]))
def test_amounts_match_only_themselves_in_any_format(one, other, language):
    source = format_decimal(one, locale="en")
    assert not note(f"en>{language}", source, format_decimal(one, locale=language))
    assert one == other or note(f"en>{language}", source, format_decimal(other, locale=language))


@given(
    st.integers(0, 99_999), st.sampled_from(["en", "de", "es", "ru", "pl", "zh", "ja", "fa", "hi"])
)
def test_a_number_may_be_written_out(number, language):
    written = MessageFormat("{n,spellout}", language).format({"n": number})
    assert not note(f"en>{language}", str(number), written)
