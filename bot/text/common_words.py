"""Lists of common words, for the decisions that the detector's model can't make. Model-written."""


def _as_sets(lists: dict[str, str]) -> dict[str, frozenset[str]]:
    return {language: frozenset(words.split()) for language, words in lists.items()}


# The model learned from running text, which has few of these. It takes "Hallo" for English.
CONVERSATIONAL = _as_sets(
    {
        "de": "hallo moin servus tschüss ja nein klar gut danke bitte",
        "en": "hello hi hey bye yes yeah sure nice thanks please",
        "es": "hola adiós sí vale claro bien gracias",
        "fr": "bonjour salut coucou oui non bien merci",
        "it": "ciao salve sì certo bene grazie prego",
        "nl": "hallo hoi doei ja nee goed bedankt",
        "pt": "olá oi tchau sim não claro bem obrigado obrigada",
    }
)

# Russian and Ukrainian words that both alphabets can spell, listed under the language without them.
NOT_IN_LANGUAGE = _as_sets(
    {
        "ru": "дякую ласка що це дуже добре чому зараз треба чи але вже ще ви ти вона вони",
        "uk": """спасибо пожалуйста привет здравствуйте что как где когда почему сейчас сегодня
            очень хорошо нет если или тоже только меня тебя она они нужно можно конечно""",
    }
)

_HINDUSTANI = """aa aaj aap aapka ab abhi acha accha achha apna aur bahut bhai bhi bohot chahiye
    chalo dhanyavad gaya ghar haan hai hain ho hoga hoon hu hum jaldi ji ka kab kaha kahan kaise
    kal kar karna karo ke ki ko koi kuch kya kyun lekin mai main mein mera mere meri mujhe nahi
    nahin namaste nhi phir raha rahe rahi sab se shukriya tha theek thi thik toh tum tumhe woh
    yaar yeh"""

# Frequent words as people type them in Latin letters. Short English words are left out.
ROMANISED = _as_sets(
    {
        "ar": """3ala 3am 3andi ahlan alhamdulillah ana bas bukra eh enta enti ezayak fi habibi
            habibti halak inshallah inta keef kif kifak leh mafi marhaba mesh mish sabah salam shu
            shukran tamam wallah yalla ya3ni""",
        "bg": "az blagodarya dobre dnes kade kak kakvo mnogo molya ne shte si sam utre zdravei",
        "bn": "acho achi ami amar apni bhalo dhonnobad keno kemon ki kothay na tomar tumi",
        "el": """avrio den efharisto egw eimai einai eisai ela gia kai kala kalimera kalispera
            kaneis kanis mou na nai ohi oxi parakalo poli pou sou tha ti tora""",
        "fa": """alan azizam bashe chera chetori chi emrooz farda hastam hasti kheili khoobam khoobi
            khubam khubi koja kojayi mamnoon mersi mikham nist salam shoma""",
        "he": "ani ata beseder boker eifo ken lo ma nishma rotze shalom shlomcha toda tov",
        "hi": _HINDUSTANI,
        "ja": """anata arigato arigatou ashita daijoubu desu doko genki gomen gozaimasu hai ka
            konnichiwa kore kudasai nani ne ni ohayou onegaishimasu sugoi sumimasen wa watashi""",
        "ko": "aniyo annyeong annyeonghaseyo gamsahamnida gomawo jinjja mianhae mwo saranghae",
        "ru": """bolshoe budet budu bylo chto da davai davay dela den dobroe dobryi doma domoy esli
            eto gde harasho horosho hochu kak khorosho kogda konechno lyublyu menya mne mogu mozhno
            na nado ne nichego normalno nu nuzhno ochen pochemu poka potom pozhaluysta privet
            segodnya seichas seychas shto skoro spasibo tak tebe tebya tolko tozhe ty utro uzhe vas
            vse vsyo vy ya zavtra zdravstvuyte znayu""",
        "uk": """bud chomu de dobre duzhe dyakuyu diakuiu laska meni ne pryvit shcho sohodni spravy
            tak tebe tobi treba tse ty vse ya yak zaraz zavtra""",
        "ur": _HINDUSTANI,
        "zh": "bu duibuqi hao hen ma meiyou ni nihao shenme shi wo xie xiexie zai zaijian zhidao",
    }
)

# The words that can start a sentence and are language codes too.
ALSO_LANGUAGE_CODES = _as_sets(
    {
        "de": "ab am an da es hi in ja na so wo zu",
        "en": "am an as be ha he hi in is it mr ms my no or ps so to",
        "es": "da de el en es ha he la lo mi ni no se si su te ti",
        "fr": "as ca ce de en es et la ne ni sa se si ta",
        "it": "ce da ha ho in io la li lo mi ne no se si so su te ti",
        "nl": "af de en in is ja na om te",
        "pl": "co ja na ta te to za",
        "pt": "as da de eu na no os se ta te to",
        "tr": "az en ne su",
    }
)

# Articles, prepositions and conjunctions. A line that ends in one stops in mid-sentence.
CONJUNCTIONS = frozenset("and or und oder bzw et ou y en of и или".split())  # noqa: SIM905
NEVER_LAST = CONJUNCTIONS | frozenset(
    """a an the to for with from by at your our their
    der die das den dem des einer eine einen einem eines im am zum zur vom beim für von
    le les la un une du de au aux dans pour el los las una del al con para por il di della
    в на с к по для из от""".split()  # noqa: SIM905
)
