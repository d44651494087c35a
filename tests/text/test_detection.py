import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.text.detection import detect, is_clearly_not
from bot.text.languages import parse


@pytest.mark.parametrize(
    "text", ["Gift", "die", "ok", "haha", "Pizza Margherita", "Giuseppe Verdi", "café", "42", "👍"]
)
def test_a_doubtful_text_gets_one_of_the_chats_languages(text):
    assert detect(text, ["en", "de"]) in ("en", "de")


@pytest.mark.parametrize(
    ("text", "chat", "expected"),
    [
        ("Thanks", "de en", "en"),
        ("Danke", "en de", "de"),
        ("Hallo!", "en de", "de"),
        ("Obrigado pela ajuda", "en pt-BR", "pt-BR"),
        ("Takk for hjelpen", "en nb", "nb"),
        ("Danke https://example.org/please/read/this/thing/today", "en de", "de"),
        ("да", "en ru", "ru"),
        ("ok", "ru en", "en"),
        ("iPhoneを買った", "en ja", "ja"),
        ("東京", "en ja", "ja"),
        ("Купил новый iPhone Pro Max", "en ru", "ru"),
        ("What colour is it?", "en-US en-GB", "en-US"),
        ("請把發票給我", "zh zh-TW", "zh-TW"),
        ("请把发票给我", "zh-TW zh", "zh"),
        ("Hvala na pomoći", "sr sr-Latn", "sr-Latn"),
        ("Je voudrais un café, s'il vous plaît.", "en de", "fr"),
        ("Спасибо за помощь", "en de", "ru"),
        ("ありがとう", "en de", "ja"),
        ("Дякую, я вже отримав ваш рахунок сьогодні", "en ru", "uk"),
        ("Mahalo nui loa no kāu kōkua", "en haw", "haw"),
        ("Thank you for your help", "haw en", "en"),
        ("אַ דאַנק פֿאַר דער הילף", "en yi", "yi"),
        ("Дякую, все добре, їду додому", "en ru", "uk"),
        ("Это был ты", "en uk", "ru"),
        ("Я живу в Київі уже давно, и мне тут нравится", "en ru", "ru"),
        ("حال شما چطور است", "en ar", "fa"),
        ("Dziękuję", "en de", "pl"),
        ("Thanks Łukasz", "en de", "en"),
        ("経済産業省", "zh ja", "ja"),
        ("東京大学", "zh ja", "ja"),
        ("我在ヨドバシ买了相机", "ja zh", "zh"),
        ("privet, kak dela?", "en ru hi", "ru"),
        ("main kal nahi aa paunga, sorry", "en ru hi", "hi"),
        ("privet, kak dela?", "en de", "en"),
        ("main road is closed", "en hi", "en"),
        ("see ya", "en ru", "en"),
        ("Hola, ya no puedo ir", "en ru", "es"),
        ("Это Golden Gate Bridge", "en ru", "ru"),
        ("This is Красная площадь", "en ru", "en"),
        ("Vamos al Golden Gate Bridge", "en es", "es"),
        ("We saw Museo Nacional del Prado", "en es", "en"),
    ],
)
def test_the_language_is_detected(text, chat, expected):
    assert detect(text, chat.split()) == expected


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("Спасибо, увидимся завтра.", "ru", "uk"),
        ("вы были там", "ru", "uk"),
        ("я їду додому", "uk", "ru"),
        ("经济产业省", "zh", "ja"),
    ],
)
def test_letters_and_words_that_a_language_lacks_rule_it_out(text, right, wrong):
    assert is_clearly_not(wrong, text)
    assert not is_clearly_not(right, text)


@given(st.text(), st.sampled_from([("en", "de"), ("tlh", "haw"), ("zh-TW", "ar", "ru")]))
def test_any_text_gets_a_language(text, chat):
    found = detect(text, chat)
    assert found == parse(found)
