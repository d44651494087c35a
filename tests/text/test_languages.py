from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import StarlingError
from bot.text import languages


@pytest.mark.parametrize(
    ("typed", "tag"),
    [
        *(("DE", "de"), ("deu", "de"), ("German", "de"), ("Deutsch", "de"), ("немецкий", "de")),
        *(("pt_br", "pt-BR"), ("Portuguese (Brazil)", "pt-BR"), ("zh-Hant", "zh-TW")),
        *(("iw", "he"), ("no", "nb"), ("FR-01", "fr"), ("italiano", "it"), ("sr-latn", "sr-Latn")),
    ],
)
def test_codes_and_names_have_one_spelling(typed, tag):
    assert languages.parse(typed) == tag


@pytest.mark.parametrize(
    ("tag", "variety"),
    [("de-DE", "de"), ("de-CH", "de-CH"), ("pt-PT", "pt"), ("pt-BR", "pt-BR"), ("zh-CN", "zh")],
)
def test_only_a_default_region_is_dropped(tag, variety):
    assert languages.variety(tag) == variety


@given(st.text(max_size=20) | st.from_regex(r"[a-z]{2,3}([-_][a-zA-Z]{2,4})?", fullmatch=True))
def test_anything_typed_gives_a_stable_named_tag_or_a_clear_error(typed):
    with suppress(StarlingError):
        tag = languages.parse(typed)
        assert languages.parse(tag) == tag
        assert all(languages.name(tag, locale) for locale in languages.INTERFACE_LANGUAGES)
