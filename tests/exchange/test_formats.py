import gzip
import sqlite3
from contextlib import closing

import pytest
from openpyxl import Workbook

from bot.errors import StarlingError
from bot.exchange.context import ReadContext, SkipReason
from bot.exchange.reading import read_phrases
from bot.records import Pair

EN_FR = Pair("en", "fr")
ROWS = [("Very good", "Très bien"), ("Yes, please", "Oui, s'il vous plaît")]
TABLE = "en;fr\nVery good;Très bien\nYes, please;Oui, s'il vous plaît\n"
WITHOUT_HEADER = TABLE.partition("\n")[2]


@pytest.fixture
def read(tmp_path):
    def read(content, context=None, **options):
        path = tmp_path / "file"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        phrases = read_phrases(path, context or ReadContext(**options))
        return [(*phrase.pair, phrase.source, phrase.target) for phrase in phrases]

    return read


def tmx(units, prolog="", source="en"):
    body = "".join(
        "<tu>" + "".join(f'<tuv lang="{k}"><seg>{v}</seg></tuv>' for k, v in u.items()) + "</tu>"
        for u in units
    )
    return f'{prolog}<tmx version="1.1"><header srclang="{source}"/><body>{body}</body></tmx>'


@pytest.mark.parametrize(
    "content",
    [
        *(TABLE.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        gzip.compress(TABLE.encode(), mtime=0),
        TABLE.replace(";", "\t"),
        TABLE.replace("\n", "\r"),
        "My words\n;\n" + TABLE.replace("\n", "\r\n\r\n"),
        "sep=;\n" + TABLE,
        ("English;Français\n" + WITHOUT_HEADER).encode("cp1252"),
        "Source (English);French (fr)\n" + WITHOUT_HEADER,
        'id,en,fr,note\n1,Very good,Très bien\n2,"Yes, please","Oui, s\'il vous plaît",x\n',
        'en\tfr\nVery good\tTrès bien\n"Yes, please"\t"Oui, s\'il vous plaît"\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    assert read(content) == [(*EN_FR, *row) for row in ROWS]


@pytest.mark.parametrize(
    ("tag", "page", "text"),
    [
        ("ru", "cp1251", "Большое спасибо"),
        ("cs", "cp1250", "Děkuji, příteli"),
        ("ja", "cp932", "ありがとうございます"),
        ("zh", "gbk", "非常感谢你"),
    ],
)
def test_the_code_page_follows_the_header(read, tag, page, text):
    assert read(f"en;{tag}\nThanks;{text}\n".encode(page)) == [("en", tag, "Thanks", text)]


@pytest.mark.parametrize(
    ("header", "page", "tag", "text"),
    [
        ("English;Русский", "cp1251", "ru", "Большое спасибо"),
        ("Английский;Русский", "cp1251", "ru", "Большое спасибо"),
        ("Английский;Немецкий", "cp1251", "de", "Danke"),
        ("English;日本語", "cp932", "ja", "ありがとうございます"),
        ("English;Čeština", "cp1250", "cs", "Děkuji, příteli"),
        ("英语;中文", "gbk", "zh", "非常感谢你"),
    ],
)
def test_a_header_may_need_its_own_code_page(read, header, page, tag, text):
    content = f"{header}\nThanks;{text}\n".encode(page)
    assert read(content, likely_languages=("en", "de")) == [("en", tag, "Thanks", text)]


@pytest.mark.parametrize(
    "content",
    [
        "English,German,Level (CEFR),Audio (DE),Gender (de)\nhouse,Haus,A1,haus.mp3,n",
        "English,German,Example (English),Example (German)\nhouse,Haus,My house,Mein Haus",
        "Context (EN),English,German\nA building,house,Haus",
        "English,German (plural),German,Comment (ru)\nhouse,Häuser,Haus,дом",
        "English,German,New\nhouse,Haus,yes",
        "Example (en),Word (en),Word (de)\nMy house,house,Haus",
        "No,Label (en),Label (de)\n1,house,Haus",
        "English text,German translation\nhouse,Haus",
    ],
)
def test_each_language_is_read_from_the_column_with_the_likeliest_heading(read, content):
    assert read(content) == [("en", "de", "house", "Haus")]


def test_an_ambiguous_code_counts_where_nothing_else_does(read):
    assert read("no,en,id\n1,house,rumah") == [("en", "id", "house", "rumah")]
    assert read("en,haw\nhouse,hale") == [("en", "haw", "house", "hale")]


@pytest.mark.parametrize(
    "header",
    [
        *("Quelle;Ziel", "Origen;Destino", "Source;Cible", "Оригинал;Перевод", "原文;译文"),
        *("English;Translation", "Word;Translation;Example (en);Example (de)"),
    ],
)
def test_a_header_of_roles_is_not_imported_as_a_phrase(read, header):
    assert read(f"{header}\nhouse;Haus\n", pair=Pair("en", "de")) == [("en", "de", "house", "Haus")]


@pytest.mark.parametrize(
    ("tag", "content"),
    [
        ("es", "hello,hola\nmy,mi\nhouse,casa\nthank you,gracias"),
        ("es", "my,mi\nhello,hola\nmy word,mi palabra\nthank you,gracias"),
        ("de", "I,ich\nyou,du\nit,es"),
    ],
)
def test_short_words_are_not_taken_for_a_header(read, tag, content):
    rows = [("en", tag, *line.split(",")) for line in content.splitlines()]
    assert read(content, pair=Pair("en", tag)) == rows
    with pytest.raises(StarlingError, match="can't tell the file's languages"):
        read(content, likely_languages=("en", "ru"))


def test_codes_that_could_be_words_are_a_header_above_rows_in_their_languages(read):
    row = ("Vorrei una tazza di caffè", "Quisiera una taza de café")
    for title in ("", "Author,Ana\n"):
        assert read(f"{title}it,es\n{','.join(row)}", likely_languages=("en", "de")) == [
            ("it", "es", *row)
        ]


def test_rows_may_name_their_languages_without_a_header(read):
    content = (
        "English,German,Good morning,Guten Morgen\nGerman,English,Danke,Thank you\n"
        "English,Chinese (Traditional),Thanks,謝謝\n"
    )
    assert read(content) == [
        ("en", "de", "Good morning", "Guten Morgen"),
        ("de", "en", "Danke", "Thank you"),
        ("en", "zh-TW", "Thanks", "謝謝"),
    ]


def test_the_encoding_can_be_overridden(read):
    assert read(TABLE.encode("cp850"), encoding="cp850")[0][3] == "Très bien"
    mislabelled = tmx([{"en": "Very", "fr": "Très"}], '<?xml version="1.0" encoding="UTF-16"?>')
    assert read(mislabelled.encode("cp1252"), encoding="latin_1")[0][3] == "Très"
    with pytest.raises(StarlingError, match="don't know the encoding"):
        read(mislabelled, encoding="nope")


def test_quote_marks_of_an_unquoted_tsv_are_text(read):
    rows = [('"Stop."', '"Halte."'), ('"Ah!" he said.', '"Ah'), ("So", 'bon"')]
    content = "en\tfr\n" + "".join(f"{source}\t{target}\n" for source, target in rows)
    assert [row[2:] for row in read(content)] == rows


def test_a_table_without_a_header_takes_the_chats_languages_in_its_own_order(read):
    content = "Je voudrais une tasse de café\tI would like a cup of coffee\n"
    assert read(content, likely_languages=("en", "fr"))[0][:2] == ("fr", "en")
    with pytest.raises(StarlingError, match="languages"):
        read("Taxi\tTaxi\n", likely_languages=("en", "fr"))


def test_a_pair_chooses_among_columns(read):
    assert read("en,de,fr\ncat,Katze,chat\n", pair=Pair("fr", "de")) == [
        ("fr", "de", "chat", "Katze")
    ]


def test_a_row_cut_by_an_unquoted_comma_is_skipped(read):
    context = ReadContext()
    assert len(read("en,fr\nYes,Oui\nNo, thanks,Non merci\n", context)) == 1
    assert context.skipped == {SkipReason.EXTRA_CELLS: (1, 3)}


def test_a_workbook_is_read_from_the_sheet_with_a_header(read, tmp_path):
    book = Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in [["My words"], [], ["English", "French"], *ROWS, ["twelve", 12]]:
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    found = read((tmp_path / "book.xlsx").read_bytes())
    assert [row[2:] for row in found] == [*ROWS, ("twelve", "12")]


def test_a_unit_pairs_its_source_with_each_other_language(read):
    unit = {"FR": "couleur", "en-us": "color", "EN-GB": "colour"}
    assert read(tmx([unit], '<!DOCTYPE tmx SYSTEM "tmx11.dtd">', "EN-US").encode("utf-16")) == [
        ("en-US", "fr", "color", "couleur"),
        ("en-US", "en-GB", "color", "colour"),
    ]
    assert {row[0] for row in read(tmx([unit], source="*all*"))} == {"fr"}


def test_inline_codes_are_dropped_without_joining_words(read):
    text = "A <bpt>&lt;b></bpt>big<ept>&lt;/b></ept> <hi>cat</hi><ph>&lt;br/></ph>sleeps"
    assert read(tmx([{"en": text, "fr": "x"}]))[0][2] == "A big cat sleeps"


@pytest.mark.parametrize(
    ("code", "kept"),
    [
        *((code, code) for code in ("{name}", "%d", "%1$s", "{{count}}")),
        ("&amp;uuml;", "ü"),
        *((code, "") for code in ('&lt;img alt="', '" border="0">', r"{\cs6 x}", "#![PG 0 1]")),
    ],
)
def test_a_placeholder_is_kept_unless_it_is_formatting(read, code, kept):
    assert read(tmx([{"en": f"a<ph>{code}</ph>b", "fr": "x"}]))[0][2] == f"a{kept}b"


def test_a_letter_marked_as_a_code_is_kept(read):
    assert read(tmx([{"en": "x", "de": "h<bpt>&amp;ouml;</bpt>ren"}]))[0][3] == "hören"


def test_no_outside_entity_is_read(read, tmp_path):
    (tmp_path / "secret").write_text("secret")
    (tmp_path / "outside.dtd").write_text('<!ENTITY e "secret">')
    for doctype in (
        f'[<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]',
        f'SYSTEM "{(tmp_path / "outside.dtd").as_uri()}"',
    ):
        with pytest.raises(StarlingError, match="'e' not defined"):
            read(tmx([{"en": "a &e;", "fr": "b"}], f"<!DOCTYPE tmx {doctype}>"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no phrases"),
        (b"%PDF-1.7", "can't read"),
        (b"PK\x03\x04 cut", "can't read"),
        (b"SQLite format 3\0 cut", "can't read"),
        (gzip.compress(TABLE.encode(), mtime=0)[:-9], "can't read"),
        ('en,fr\na,b\n"c,d\n', "line 3"),
        ('{"source": "a"}', "line 1: target"),
        ("Context (en),Label (en),Label (de)\nA building,house,Haus\n", "which columns"),
        ("English,German,a,b,c\nEnglish,German,d,e,f\n", "which columns"),
        ("a;b;c\nd;e;f\n", "which columns"),
        ("Good\nYes, please\nSummer\n", "which columns"),
    ],
)
def test_a_bad_file_names_the_cause(read, content, cause):
    with pytest.raises(StarlingError, match=cause):
        read(content)


def test_a_file_that_unpacks_past_the_limit_is_refused(read):
    with pytest.raises(StarlingError, match="too large"):
        read(gzip.compress(b"en,fr\n" * 1_000_000) * 200)


def test_a_view_in_a_database_is_never_run(read, tmp_path):
    with closing(sqlite3.connect(tmp_path / "view")) as db:
        db.execute(
            "CREATE VIEW phrases AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n)"
            " SELECT * FROM n"
        )
    with pytest.raises(StarlingError, match="can't read"):
        read((tmp_path / "view").read_bytes())
