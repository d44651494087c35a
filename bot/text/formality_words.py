"""The pronouns and verb forms that reliably show formality, for each language."""

from typing import NamedTuple


class Words(NamedTuple):
    """Patterns for whole words, separated by spaces. "~" stands for a space within a pattern."""

    informal: str
    formal: str
    formal_if_capitalised: str = ""  # these tell nothing at the start of a sentence


WORDS = {
    "bg": Words(r"теб тебе тво(?:й|я|е|и|ят|ята|ето|ите)", r"вие вас ваш\w{0,3}"),
    "cs": Words(
        r"tebe tobě tebou tě tvůj tv(?:oj\w+|[áéý]\w{0,2}|ou) jsi ses \w{2,}(?:eš|áš|íš) máš víš",
        r"vy vás vám vámi váš vaš\w+ jste \w{2,}(?:ete|áte|íte|ěte|ejte) máte víte",
    ),
    "de": Words(
        r"du dich dir dein(?:e[mnrs]?|s)? euch euer eure[mnrs]?",
        "",
        r"Sie Ihnen Ihr(?:e[mnrs]?)?",
    ),
    "el": Words(
        "εσύ εσένα σου είσαι έχεις μπορείς θέλεις", r"εσείς εσάς σας είστε \w+(?:ετε|είτε)"
    ),
    "es": Words(
        r"tú tus? ti te contigo tuy[oa]s? vos eres estás has puedes tienes quieres sabes necesitas"
        r" crees piensas prefieres \w+(?:[aei]rías|[aei]rás) (?!\w*(?:contr|desg|ex))\w{3,}[ai]ste"
        r" (?!\w*(?:[cp]arte|fuerte|[sm]uerte|[sv]ierte))\w{3,}[aei]rte",
        r"usted(?:es)? uds?\.",
    ),
    "fa": Words("تو خودت برات بهت ازت", "شما خودتان خودتون"),
    "fr": Words(
        r"tu toi te t['’]\w+ (?<!le~)(?<!un~)(?<!ce~)ton ta tes", r"(?<!rendez-)vous votre vos"
    ),
    "hi": Words(r"तुम तुम्हें तुम्हार[ाीे] तुम(?:ने|से|को) तू तुझे तेर[ाीे]", r"(?<!अपने~)आप आप(?:क[ाीेो]|ने|से)"),
    "hu": Words(r"te téged neked veled tőled rólad", r"ön(?:nek|t|nel|től|ről|é|ök)?"),
    "id": Words("kamu kau engkau", "anda"),
    "it": Words(
        r"tu ti te tu[oae] tuoi hai puoi vuoi devi sai stai \w+resti",
        "",
        r"Lei Su[oae] Suoi \w+L[ae]",
    ),
    "nl": Words("je jij jou jouw jullie", "u uw"),
    "pl": Words(
        r"ty cię ciebie tobie tobą twój two[ji]\w* \w{2,}[eiy]sz masz \w+ł[ea]ś \w+ł?a?byś jesteś",
        r"pan(?:a|u|em|i|ią)?",
    ),
    "pt": Words(r"tu ti contigo teus? tuas? és estás tens podes queres", r"[oa]~senhora?"),
    "ro": Words(
        r"tu tine ție îți tău ta tăi tale ești poți", r"dumneavoastră dvs vă sunteți puteți aveți"
    ),
    "ru": Words(
        r"ты теб[яе] тобой тво(?:[йяеёию]|его|ей|ему|[её]м|их|ими?)"
        r" \w{2,}[её]шь(?:ся)? \w{2,}ишь(?:ся)?(?<!лишь)",
        r"вы вас вами? ваш(?:[аеиу]|его|ей|ему?|их|ими?)? \w+(?:[аеоу]йте|ьте|[аеяу]ете)(?:сь)?"
        r" можете хотите",
    ),
    "sk": Words(
        r"teba tebe tebou ťa tvoj\w* \w{2,}(?:eš|áš|íš) máš", r"vy vás vám vami váš vaš\w+ ste"
    ),
    "tr": Words(
        r"sen sen(?:i|in|inle|den|de) sana m[ıiuü]s[ıiuü]n \w+yorsun nasılsın",
        r"siz siz(?:i|in|e|inle|den|de) \w+s[ıiuü]n[ıiuü]z",
    ),
    "uk": Words(
        r"ти теб[еі] тобі тобою твій тво[яєїю]\w* \w{2,}[еє]ш(?:ся)?",
        r"ви вас вами? ваш\w{0,3} \w+(?:[аеоу]йте|ьте|іть|єте)(?<!навіть)(?:ся)? можете хочете",
    ),
}
# Formal address that is also the third person, and so tells nothing in one text alone.
THIRD_PERSON = {
    "de": "sie ihnen ihr(?:e[mnrs]?)?",
    "es": "sus? le puede podría tiene quiere sabe necesita desea cree piensa prefiere ha está",
    "it": "lei su[oae] suoi può potrebbe ha vuole deve desidera sa sta",
}

_CLAUSE_END = r"(?=[。！？!?.…]|\s*$)"
# An informal and a formal pattern, for languages that show formality inside words or in endings.
PATTERNS = {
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
# Their formal sentences have informal verb forms too, in every clause but the last.
ONLY_LAST_CLAUSE_IS_FORMAL = ("ja", "ko")
