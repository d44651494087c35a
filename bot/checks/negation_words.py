"""The words that negate in each language, in lower case. The lists are model-written."""

import re
from functools import cache
from typing import NamedTuple

from bot.text.scripts import COMBINING_MARKS


class NegationWords(NamedTuple):
    """Three regular expressions, in which `<` and `>` are the start and end of a word."""

    explicit: str  # each match is one negation
    # Words that another language may render with or without a negation: "impossible", "only".
    implicit: str
    concord: str = ""  # these negate alone, and also accompany an explicit one: "no … nada"


_BY_LANGUAGE = {
    "en": NegationWords(
        r"<(?:(?:do |does |did |can)?not|\w+n['’]t|(?:do|does|did|ca|is|was|wo)nt|never|no|none"
        r"|nobody|nothing|nowhere|neither)>(?! only| just| until)",
        r"<(?:un(?!der|it|i[vofq])\w{3}|non|i[mn]\w+[ai]bl|i(?:mposs|lleg|rre|ncorr|nval|nsuff|nact)"
        r"|in(?:compl|adeq|accur)|dis(?:[alh]|cont|reg|sat)|fail|lack|refus|den[iy]|avoid|prohibit"
        r"|forbid|refrain|ignor|miss|absen|stop|remember)|(?:less|-free)>"
        r"|<(?:not|without|nor|hardly|barely|only|few|wrong|ban|banned|out of|off|yet|nope|sure)>",
    ),
    "de": NegationWords(
        r"<(?:nicht|nichts|kein\w*|nie|niemals|niemand\w*|nirgend\w*|weder)>(?! nur)",
        r"<(?:un(?!ter|ser|d>|s>|i)\w{3}|nicht\w\w|fehl|mangel|verbot|untersag|vermeid|verweiger"
        r"|verzicht|falsch|scheiter|denk|außer)|(?:los|frei)(?:e\w?)?>|<(?:ohne|kaum|nur|erst|nein)>",
    ),
    "nl": NegationWords(
        r"<(?:niet|niets|niks|geen|nooit|niemand|nergens|noch)>",
        r"<(?:on(?!der|ze|s>|t|line)\w{3}|ontbr|verbod|vermijd|weiger|misluk|denk)|(?:loos|loze|vrij)>"
        r"|<(?:zonder|nauwelijks|alleen|slechts|pas|nee)>",
    ),
    "es": NegationWords(
        r"<no>",
        r"<(?:i[mn]\w+ble|in(?:corr|capa|v[aá]l|suf|nec|just|[uú]til)|ileg|des(?:con|ac|ap|fav)|falt"
        r"|care[cz]|prohib|evit|n(?:ie|e)g|ignor|imp[ie]d|recuerd)|<(?:sin|apenas|s[oó]lo|poco)>",
        r"<(?:nunca|jamás|nada|nadie|ning[uú]n\w*|tampoco|ni)>",
    ),
    "pt": NegationWords(
        r"<n[ãa]o>",
        r"<(?:i[mn]\w+ve[li]|in(?:corr|capa|vál|suf|just|útil)|ileg|des(?:con|ac|ap|nec)|falt|proib"
        r"|evit|neg[aou]|recus|imped|lembr)|<(?:sem|apenas|só|mal|pouco)>",
        r"<(?:nunca|jamais|nada|ninguém|nenhum\w*|nem)>",
    ),
    "it": NegationWords(
        r"<non>",
        r"<(?:i[mn]\w+bil|in(?:capa|suff|util)|illeg|sconosc|manc|viet|evit|neg[ah]|rifiut|ricord)"
        r"|<(?:senza|appena|solo|no|mai|poco)>",
        r"<(?:niente|nulla|nessun\w*|né|neanche|nemmeno)>",
    ),
    "fr": NegationWords(
        r"<(?:ne>|n['’])(?![^.,]{1,25}<qu[e'’])",
        r"<(?:i[mn]\w+ble|in(?:corr|connu|suff|util|valid|terdi)|illég|manqu|évit|refus|ignor|pens"
        r"|n['’])|<(?:sans|ne|non|peine|seulement|personne|ni|peu)>",
        r"<(?:pas|jamais|rien|aucun\w*)>",
    ),
    "pl": NegationWords(
        r"<nie>",
        r"<(?:nie\w{3}|bez|brak|zakaz|zabron|unik|odm[aóo]w|pamięt)|<(?:tylko|dopiero|ledwo|ani)>",
        r"<(?:nigdy|nic|nikt|nigdzie|żad\w+)>",
    ),
    "cs": NegationWords(
        r"<ne(?:ní|js\w+)>|<ne(?!bo>|boť|ž>|j[^sdez]|děl[eií]>|moc|bez|rv|t>|ur|ust|gat)(?=\w\w)",
        r"<(?:ne|bez|chyb|zak[aá]z|zákaz|odmít|vyh[ný]|pamat)|<(?:jen|pouze|až|sotva|ani)>",
        r"<(?:nikdy|nic|nikdo|nikde|žádn\w+)>",
    ),
    "ru": NegationWords(
        r"<(?:не|нет|нельзя)>(?! только| менее)",
        r"<(?:не(?!дел|скол|котор|мец|фт)\w{3}|бе[зс]|отсутств|запре[тщ]|отказ|избег|помни)"
        r"|<(?:не|только|лишь|едва|вряд|ни)>",
        r"<ни(?:когда|кто|кого|кому|чего|что|где|куда|как\w*)>",
    ),
    "uk": NegationWords(
        r"<(?:не|нема|немає)>",
        r"<(?:не\w{3}|без|відсутн|заборон|відмов|уник|пам)|<(?:тільки|лише|ледве|навряд|ні|ані)>",
        r"<(?:ні(?:коли|хто|кого|кому|чого|що|де|як\w*)|жод\w+)>",
    ),
    "tr": NegationWords(
        r"<(?:değil|yok)\w*|(?<=\w\w)m(?:[ıiuü]yor|[ae](?:d[ıi]|z(?![ae]m)|y[ıi]n|y[ae]c[ae]|m[ıi]ş"
        r"|m[ae][lk]|s[ıi]n(?:l[ae]r)?>))\w*",
        r"\w(?:s[ıiuü]z|m[ae](?:>|m>|d[ae]n|y[ae]|s[ae]))|<(?:hayır|yasak|sadece|ne|kaçın|hiç)",
        r"<(?:asla|hiçbir\w*)>",
    ),
    "ar": NegationWords(
        r"<[وف]?(?:لا|لم|لن|ليس\w*|لست\w*)>",
        r"<[وفبل]?(?:ال)?(?:ما|غير|عدم|دون|بلا|ألا|إلا|مش|ممنوع|مستحيل|فقط|أبد\w*)>|حظر|تجنب|رفض",
    ),
    "hi": NegationWords(
        r"(?<!या )<(?:नहीं|नही|मत|न)>",
        r"<(?:नहीं|ना|बिना|बगैर|मना|केवल|सिर्फ़?)>|<(?:गैर|ग़ैर|अस[ंफमु]|अन[जदु]|अवैध|अज्ञ|नाकाम|इ[नं]कार|बच)",
    ),
    "zh": NegationWords(
        r"(?<![对對差要得])不(?!得不|[过過仅僅但断斷同少错錯久管论論然幸安客好足])[要会會能]?|[没沒](?![关關])有?"
        r"|勿|[无無]法|[从從尚并並]未|(?<![\w])[别別]|(?<=[请請你万萬])[别別]",
        r"[不没沒无無未非别別莫否禁免缺拒难難只仅僅才]",
    ),
    "ja": NegationWords(
        r"(?<!すみ)(?<!しれ)(?<!なり)ません|(?<![少危])(?<!しれ)(?<!なら)な(?:い|かった)",
        r"[ずぬ不無非未禁]|ません|な[いくしけか]|だめ|ダメ|だけ|のみ|控え|遠慮|避け|いいえ|かね|まい|な[。！]",
    ),
    "ko": NegationWords(
        r"않\w*|없(?!이)\w*|<못|<안>|<안(?=[돼되됩])|아[니닙닌닐]\w*|(?<=지 )[마말]\w*",
        r"<[불비무미]|금지|없이|[모몰][르라릅른랐]|[못안말]|만>|마세|마십",
    ),
}
LANGUAGES = frozenset(_BY_LANGUAGE)


@cache
def patterns(language: str) -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    """Returns a language's patterns for explicit, implicit and concord words."""
    explicit, implicit, concord = _BY_LANGUAGE[language]
    return _compile(explicit), _compile(implicit), _compile(concord or "(?!)")


def is_negation(word: str, language: str) -> bool:
    """Whether the word negates, as “not” and “never” do."""
    if language not in LANGUAGES:
        return False
    explicit, _, concord = patterns(language)
    return bool(explicit.search(word.lower()) or concord.search(word.lower()))


def _compile(pattern: str) -> re.Pattern[str]:
    # `\b` would take a Hindi vowel sign for the end of a word.
    letter = rf"[\w{COMBINING_MARKS}]"
    pattern = re.sub(r"(?<!\(\?)<", lambda _: f"(?<!{letter})", pattern)
    return re.compile(pattern.replace(">", f"(?!{letter})"))
