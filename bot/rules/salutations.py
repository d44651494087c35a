"""Words that stand next to a person's name, or look like one and are not, in several languages."""

import regex


def _word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


TITLES = _word_set("""
    herr herrn frau hr fr familie dr prof mr mrs ms miss sr sra srta señor señora m mme monsieur
    madame sig pan pani السيد السيدة מר גברת श्री श्रीमती آقای خانم
""")
GREETINGS = _word_set("""
    hallo hi hey moin servus liebe lieber sehr guten hello dear hola buenos buenas estimado estimada
    querido querida bonjour bonsoir salut cher chère привет здравствуйте здравствуй добрый уважаемый
    уважаемая ciao salve buongiorno olá oi hoi hej cześć witam merhaba привіт
""")
# Titles and greetings that fit only a woman, or only a man.
GENDERED_ADDRESS = (TITLES - {"dr", "prof", "familie"}) | _word_set("""
    liebe lieber geehrte geehrter estimado estimada querido querida cher chère caro cara prezado
    prezada уважаемый уважаемая дорогой дорогая шановний шановна szanowny szanowna heer mevrouw
""")
# Words that are set off by a comma as a name is, or that come right before one.
COURTESIES = GREETINGS | _word_set("""
    ja nein ok okay oh ah ach also nun na gut super toll prima perfekt großartig wunderbar klar
    sicher natürlich genau richtig gern gerne bitte danke dank entschuldigung entschuldige sorry
    verstanden tschüss bis willkommen morgen tag abend grüße gott moment problem ordnung
    appetit grüezi genial selbstverständlich leider übrigens yes no well
    sure great thanks please sí vale claro bueno perfecto gracias oui non merci d'accord pardon да
    нет хорошо конечно отлично спасибо извините пожалуйста
""")
# Pronouns that are capitalised out of politeness.
POLITE_PRONOUN = regex.compile(
    r"sie|ihnen|ihr(?:e[mnrs]?)?|du|di(?:r|ch)|dein\w*|usted(?:es)?|ud|lei|в[ыи]|ва[смш]\w{0,3}"
)
# The end of a name and the honorific after it, in Japanese, Chinese, Korean or Hindi. Common words
# with the same endings, such as お客様 (“customer”), are left out.
NAME_WITH_HONORIFIC = regex.compile(
    r"(\w{1,2} ?)(?<!客|皆|みな|たく|疲れ|苦労|[同仕模多各]|고객|손|선생|날|们|位)"
    r"(様|さま|さん|ちゃん|殿|先生|女士|小姐|님|씨| जी\b)"
)
