import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.text.sentences import sentences


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Dr. Smith met Capt. Lee and J. K. Rowling. |They left."),
        ("en", "Come at 5 p.m. on Monday, or at 6 p.m. |Please be quick."),
        ("en", "The U.S. Army pays approx. five, e.g. cash. |So do I. |Good."),
        ("en", "ok then. |see you tomorrow. |well... maybe"),
        ("en", "I got the keys [0] |See you at six. [1]"),
        ("en", "I [0] Berlin! |[1] is here."),
        ("en", "It isn't. |Tom said so."),
        ("de", "Wir kommen am 3. Mai, z. B. um acht bzw. neun. |Danke."),
        ("de", "Die Ware ist im Lager. |Wir liefern bis 8 Uhr. |Fragen Sie Hr. Klein."),
        ("ja", "鍵をもらいました。|六時に会いましょう。"),
    ],
)
def test_where_sentences_end(language, text):
    assert sentences(text.replace("|", ""), language) == text.split("|")


@given(st.lists(st.sampled_from([*" .!?。a😅", "Dr", "We", "[0]", "I"]), min_size=1))
def test_nothing_is_lost(parts):
    assert "".join(sentences(text := "".join(parts), "en")) == text
