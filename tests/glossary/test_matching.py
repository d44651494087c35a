import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from bot.glossary import index_keys, matching
from bot.records import Term


def terms_in(terms, text, language):
    return list(matching.terms_in(terms, text, language))


def has_target(term, text, language):
    return not matching.missing_targets([term], text, language)


@pytest.mark.parametrize(
    ("language", "source", "text", "expected"),
    [
        ("en", "ticket", "Two Tickets, please", True),
        ("en", "ticket", "a sticket", False),
        ("en", "car", "my card", False),
        ("en", "car", "Who cares? She is caring, and he cared.", False),
        ("en", "car", "two cars", True),
        ("en", "box", "two boxes", True),
        ("en", "ship", "It has shipped", True),
        ("en", "order", "I am ordering", True),
        ("en", "invoice", "We invoiced it", True),
        ("en", "plan", "the planet", False),
        ("en", "company", "both companies", True),
        ("en", "credit card", "Credit-Cards", True),
        ("en", "IT", "do it", False),
        ("en", "C++", "I write C++.", True),
        ("en", "C++", "plan C", False),
        ("en", "model 3", "model 30", False),
        ("de", "Vorgang", "in allen Vorgängen", True),
        ("de", "Straße", "STRASSE", True),
        ("it", "fattura", "le fatture", True),
        ("ru", "заявка", "по вашей заявке", True),
        ("ru", "кот", "который", False),
        ("pl", "zgłoszenie", "w zgłoszeniach", True),
        ("tr", "fatura", "faturanızı gönderin", True),
        ("ar", "تذكرة", "بالتذكرة", True),
        ("hi", "टिकट", "टिकटों की", True),
        ("ko", "티켓", "티켓을 주세요", True),
        ("vi", "bán", "cái bàn", False),
        ("ja", "チケット", "このチケットは", True),
        ("ja", "請求書", "請求書を送る", True),
        ("zh", "发票", "请把发票给我", True),
        ("th", "ตั๋ว", "ซื้อตั๋วแล้ว", True),
    ],
)
def test_terms_are_found_as_words(language, source, text, expected):
    assert bool(terms_in([Term(source, "x")], text, language)) is expected
    assert not expected or set(index_keys.for_term(source)) <= index_keys.for_text(text)


def test_the_longest_of_overlapping_terms_wins():
    card, credit_card = Term("card", "Karte"), Term("credit card", "Kreditkarte")
    assert terms_in([card, credit_card], "a credit card", "en") == [credit_card]
    assert terms_in([card, credit_card], "card or credit card", "en") == [
        credit_card,
        card,
    ]


def test_an_untranslated_name_is_not_the_common_word():
    apple = Term("Apple", "Apple")
    assert terms_in([apple], "an apple", "en") == []
    assert terms_in([apple], "Apple's shop", "en") == [apple]
    assert has_target(apple, "Appleの店", "ja")
    assert not has_target(apple, "les applications", "fr")


@pytest.mark.parametrize(
    ("language", "target", "text", "expected"),
    [
        ("de", "Vorgang", "Ihre Supportvorgänge", True),
        ("de", "Vorgang", "Ihr Ticket", False),
        ("de", "stornieren", "Es wurde storniert", True),
        ("de", "offene Rechnung", "die offenen Rechnungen", True),
        ("de", "Abo", "im Labor", False),
        ("en", "case", "the cash", False),
        ("ru", "заявка", "нет заявок", True),
        ("ru", "заявка", "ваше заявление", False),
        ("ru", "цена", "по цене", True),
        ("pl", "zgłoszenie", "brak zgłoszeń", True),
        ("ar", "تذكرة", "تذكرتك مغلقة", True),
        ("ja", "送る", "明日送ります", True),
        ("ko", "취소하다", "취소했습니다", True),
        ("zh", "工单", "您的工单已关闭", True),
        ("zh", "工单", "您的票已关闭", False),
    ],
)
def test_targets_may_be_inflected(language, target, text, expected):
    assert has_target(Term("x", target), text, language) is expected


@given(
    st.text("abeyßéАяж票のกั티كتاب1 -+.(\\", min_size=1, max_size=12),
    st.sampled_from(["en", "de", "it", "ru", "ja", "ar", "vi"]),
)
def test_a_term_is_always_found_in_itself(source, language):
    source = " ".join(source.split())
    assume(index_keys.for_term(source))
    term, text = Term(source, source + " x"), f"« {source} x »"
    assert terms_in([term], text, language) == [term]
    assert has_target(term, text, language)
    assert set(index_keys.for_term(source)) <= index_keys.for_text(text)
