import pytest

from bot.checks.checker import Checker
from bot.records import Pair, Request, Term
from tests.helpers import EN_DE, rank


def violations(request, texts):
    return [problems.violations for problems in Checker(request).check(texts)]


@pytest.mark.parametrize(
    ("language", "informal", "formal"),
    [
        ("de", "Kannst du es schicken?", "Können Sie es schicken?"),
        ("de", "Dein Vorgang ist zu.", "Ihr Vorgang ist zu."),
        ("es", "¿Puedes enviarlo?", "¿Puede enviarlo?"),
        ("fr", "Peux-tu l'envoyer ?", "Pouvez-vous l'envoyer ?"),
        ("es", "¿Puedes enviarlo?", "¿Puede usted enviarlo?"),
        ("it", "Puoi inviarlo?", "Può inviarlo Lei?"),
        ("nl", "Kun je het sturen?", "Kunt u het sturen?"),
        ("pt", "Podes enviá-lo?", "O senhor pode enviá-lo?"),
        ("ru", "Можешь отправить?", "Можете отправить?"),
        ("uk", "Можеш надіслати?", "Ви можете надіслати?"),
        ("pl", "Czy możesz to wysłać?", "Czy może pan to wysłać?"),
        ("cs", "Můžeš to poslat?", "Můžete to poslat?"),
        ("tr", "Gönderebilir misin?", "Gönderebilir misiniz?"),
        ("hi", "क्या तुम इसे भेज सकते हो?", "क्या आप इसे भेज सकते हैं?"),
        ("fa", "تو می‌توانی بفرستی؟", "شما می‌توانید بفرستید؟"),
        ("zh-TW", "你能寄嗎？", "您能寄嗎？"),
        ("ja", "送ってくれる？", "送っていただけますか？"),
        ("ko", "보내 줄 수 있어?", "보내 주실 수 있나요?"),
    ],
)
def test_the_other_formality_gets_a_note(language, informal, formal):
    for wanted, expected in (("formal", [1, 0]), ("informal", [0, 1]), ("default", [0, 0])):
        request = Request("Can you send it?", Pair("en", language), wanted)
        assert list(map(len, violations(request, [informal, formal]))) == expected


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Sie kommt morgen. Ihr Zug hat Verspätung, sagt sie."),
        ("de", "Er fragte: „Kommst du?“ Siehe https://example.org/du"),
        ("fr", "Le rendez-vous est annulé, sur le ton habituel."),
        ("es", "El parte existe, y el té está fuerte."),
        ("ru", "Это лишь мышь на планете."),
        ("ko", "확인 필요"),
        ("ja", "東京駅"),
        ("sw", "Unaweza kuituma?"),
    ],
)
def test_a_row_that_addresses_nobody_suits_both_formalities(language, text):
    for wanted in ("formal", "informal"):
        assert violations(Request("…", Pair("en", language), wanted), [text]) == [()]


def test_each_missing_term_is_named():
    terms = (Term("ticket", "Vorgang"), Term("Starling", "Starling"))
    request = Request("Your Starling ticket", EN_DE, terms=terms)
    kept, lost = violations(request, ["Ihr Starling-Vorgang", "Ihr Star-Ticket"])
    assert kept == ()
    assert list(map(str, lost)) == [
        "Your glossary has “Vorgang” for “ticket”.",
        "“Starling” should stay untranslated.",
    ]


async def test_the_glossary_beats_a_majority(service, chat):
    await service.glossary.add(chat, EN_DE, "ticket", "Vorgang")
    texts = dict.fromkeys("abc", "Ihr Ticket ist geschlossen") | {
        "d": "Ihr Vorgang ist geschlossen"
    }
    offer = await rank(service, chat, "Your ticket is closed", texts)
    assert [(row.labels[0], bool(row.problems)) for row in offer.rows] == [
        ("d", False),
        ("a", True),
    ]


async def test_formality_decides_the_order(service, chat):
    texts = {"a": "Kannst du es schicken?", "b": "Können Sie es schicken?"}
    for wanted, first in (("informal", "a"), ("formal", "b")):
        chat = await service.chats.change(chat, formality=wanted)
        offer = await rank(service, chat, "Can you send it?", texts)
        assert offer.rows[0].text == texts[first]
