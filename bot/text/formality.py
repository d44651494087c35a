"""Whether a text addresses its reader formally, by the markers that are reliable."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from bot.records import Formality
from bot.text.languages import base
from bot.text.scripts import MARKS


class _Markers(NamedTuple):
    """Whole words or patterns, apart by spaces; "~" stands for a space within one."""

    informal: str
    formal: str
    cased: str = ""  # formal only with their capital, and so not at the start of a sentence


_MARKERS = {
    "bg": _Markers(r"теб тебе тво(?:й|я|е|и|ят|ята|ето|ите)", r"вие вас ваш\w{0,3}"),
    "cs": _Markers(
        r"tebe tobě tebou tě tvůj tv(?:oj\w+|[áéý]\w{0,2}|ou) jsi ses \w{2,}(?:eš|áš|íš) máš víš",
        r"vy vás vám vámi váš vaš\w+ jste \w{2,}(?:ete|áte|íte|ěte|ejte) máte víte",
    ),
    "de": _Markers(
        r"du dich dir dein(?:e[mnrs]?|s)? euch euer eure[mnrs]?",
        "",
        r"Sie Ihnen Ihr(?:e[mnrs]?)?",
    ),
    "el": _Markers(
        "εσύ εσένα σου είσαι έχεις μπορείς θέλεις", r"εσείς εσάς σας είστε \w+(?:ετε|είτε)"
    ),
    "es": _Markers(
        r"tú tus? ti te contigo tuy[oa]s? vos eres estás has puedes tienes quieres sabes necesitas"
        r" crees piensas prefieres \w+(?:[aei]rías|[aei]rás) (?!\w*(?:contr|desg|ex))\w{3,}[ai]ste"
        r" (?!\w*(?:[cp]arte|fuerte|[sm]uerte|[sv]ierte))\w{3,}[aei]rte",
        r"usted(?:es)? uds?\.",
    ),
    "fa": _Markers("تو خودت برات بهت ازت", "شما خودتان خودتون"),
    "fr": _Markers(
        r"tu toi te t['’]\w+ (?<!le~)(?<!un~)(?<!ce~)ton ta tes", r"(?<!rendez-)vous votre vos"
    ),
    "hi": _Markers(r"तुम तुम्हें तुम्हार[ाीे] तुम(?:ने|से|को) तू तुझे तेर[ाीे]", r"(?<!अपने~)आप आप(?:क[ाीेो]|ने|से)"),
    "hu": _Markers(r"te téged neked veled tőled rólad", r"ön(?:nek|t|nel|től|ről|é|ök)?"),
    "id": _Markers("kamu kau engkau", "anda"),
    "it": _Markers(
        r"tu ti te tu[oae] tuoi hai puoi vuoi devi sai stai \w+resti",
        "",
        r"Lei Su[oae] Suoi \w+L[ae]",
    ),
    "nl": _Markers("je jij jou jouw jullie", "u uw"),
    "pl": _Markers(
        r"ty cię ciebie tobie tobą twój two[ji]\w* \w{2,}[eiy]sz masz \w+ł[ea]ś \w+ł?a?byś jesteś",
        r"pan(?:a|u|em|i|ią)?",
    ),
    "pt": _Markers(r"tu ti contigo teus? tuas? és estás tens podes queres", r"[oa]~senhora?"),
    "ro": _Markers(
        r"tu tine ție îți tău ta tăi tale ești poți", r"dumneavoastră dvs vă sunteți puteți aveți"
    ),
    "ru": _Markers(
        r"ты теб[яе] тобой тво(?:[йяеёию]|его|ей|ему|[её]м|их|ими?)"
        r" \w{2,}[её]шь(?:ся)? \w{2,}ишь(?:ся)?(?<!лишь)",
        r"вы вас вами? ваш(?:[аеиу]|его|ей|ему?|их|ими?)? \w+(?:[аеоу]йте|ьте|[аеяу]ете)(?:сь)?"
        r" можете хотите",
    ),
    "sk": _Markers(
        r"teba tebe tebou ťa tvoj\w* \w{2,}(?:eš|áš|íš) máš", r"vy vás vám vami váš vaš\w+ ste"
    ),
    "tr": _Markers(
        r"sen sen(?:i|in|inle|den|de) sana m[ıiuü]s[ıiuü]n \w+yorsun nasılsın",
        r"siz siz(?:i|in|e|inle|den|de) \w+s[ıiuü]n[ıiuü]z",
    ),
    "uk": _Markers(
        r"ти теб[еі] тобі тобою твій тво[яєїю]\w* \w{2,}[еє]ш(?:ся)?",
        r"ви вас вами? ваш\w{0,3} \w+(?:[аеоу]йте|ьте|іть|єте)(?<!навіть)(?:ся)? можете хочете",
    ),
}
# Formal address that is also the third person, and so tells nothing in one text alone.
_THIRD_PERSON = {
    "de": "sie ihnen ihr(?:e[mnrs]?)?",
    "es": "sus? le puede podría tiene quiere sabe necesita desea cree piensa prefiere ha está",
    "it": "lei su[oae] suoi può potrebbe ha vuole deve desidera sa sta",
}
# These show formality inside words, or in how a sentence ends.
_CLAUSE_END = r"(?=[。！？!?.…]|\s*$)"
_UNSPACED_MARKERS = {
    "zh": ("(?<!迷)[你妳](?![们們])", "您"),
    "ja": (
        rf"(?:だ|だった|だろう?|[ぁ-ん一-鿿][るたう]|ない|[しいて]い|[てで]|くれ)(?:[よねなのかわぞ]|よね|かな|かい)?{_CLAUSE_END}"
        "|ありがとう|ごめん",
        "です|でし[たょ]|ま(?:す|せん|した|しょう|して|せ[。！])|[く下]だ?さい|ございま",
    ),
    "ko": (
        rf"(?:[어아해야니냐자줘래게돼와워봐지네까]|[한는했었았이있없]다){_CLAUSE_END}",
        r"(?:[어아해세예에네나까게래데군지가워와봐돼줘져려셔고든]요|니다|[습입합됩십]니까|시오|죠)(?![가-힣])",
    ),
}
_QUOTATION = re.compile(r'„[^“”"]*[“”"]|“[^”]*”|«[^»]*»|「[^」]*」|"[^"]*"')


def of(texts: Sequence[str], language: str) -> list[set[Formality]]:
    """The ways in which each translation of one message addresses its reader."""
    found = [_of(text, language) for text in texts]
    if (markers := _THIRD_PERSON.get(base(language))) and {"informal"} in found:
        # Where one says "dein" and no "ihr", another's "Ihr" is the reader's too.
        third = [{w.lower() for w in re.findall(_words(markers, "i"), text)} for text in texts]
        others = set().union(*(t for t, f in zip(third, found, strict=True) if f == {"informal"}))
        for ways, words in zip(found, third, strict=True):
            if not ways and words - others:
                ways.add("formal")
    return found


def _of(text: str, language: str) -> set[Formality]:
    if not (patterns := _patterns(base(language))):
        return set()
    # Quoted people speak as they please, unless the quotation is all there is.
    unquoted = _QUOTATION.sub("", text)
    if any(map(str.isalpha, unquoted)):
        text = unquoted
    informal, formal = patterns
    if formal.search(text):
        # Polite Japanese and Korean have plain forms too, in every clause but the last.
        mixed = base(language) not in ("ja", "ko") and informal.search(text)
        return {"formal", "informal"} if mixed else {"formal"}
    return {"informal"} if informal.search(text) else set()


@cache
def _patterns(language: str) -> tuple[re.Pattern[str], re.Pattern[str]] | None:
    if language in _UNSPACED_MARKERS:
        informal, formal = _UNSPACED_MARKERS[language]
    elif markers := _MARKERS.get(language):
        informal = _words(markers.informal, "i")
        formal = _words(markers.formal, "i")
        if markers.cased:
            formal = rf"(?<=[\w,;] ){_words(markers.cased)}"
    else:
        return None
    return re.compile(informal), re.compile(formal)


def _words(markers: str, flags: str = "") -> str:
    either = "|".join(markers.split()).replace("~", " ")
    return rf"(?<![\w{MARKS}])(?{flags}:{either})(?![\w{MARKS}])"
