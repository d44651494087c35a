"""Whether a translation states the same numbers as its source."""

import re
from collections.abc import Iterator
from itertools import islice

from bot.checks.numbers.numerals import Word
from bot.checks.numbers.parsing import Figure, Numbers
from bot.notes import Note
from bot.text.languages import base

# What to add to a year of another calendar: Buddhist, the Republic of China's, Japan's eras.
_ERAS = {"th": (-543,), "zh": (1911,), "ja": (2018, 1988, 1925, 1867)}
# Imperial units, each with what one is in metric units.
_UNITS = {
    r"miles?|mph|mi": 1.609,
    r"f[eo]+t|ft": 0.3048,
    r"inch(?:es)?": 2.54,
    r"pounds?|lbs?": 0.4536,
}
_METRIC = re.compile(
    r"[ -]?(?:[kc]?m|kg|kilo|met|[cz]enti|[кс]?м|кг|кил|сант|公|千|米|厘|キロ|メ|セ)"
)
_ENOUGH = 20  # figures to look at where each costs a search
_ROUNDING = 0.06
_HALF = re.compile(
    r"\bhal[bfv]|(?:ein|andert)halb|quarter|viertel|kwart|\b(?:pul|w?poł|demie?|medi[ao]|mei[ao])\b"
    r"|\bmezz[ao]|\bquart\b|\bcuarto|\bпол(?:овин|часа|года|милл|утора|тор|\b)|\bпів|半|반\b|نصف|نیم"
)
_HALVES = (0.5, 1.5, 2.5, 6, 15, 18, 30, 45, 50, 90)  # of a unit, a year, an hour or 100%
# These write digits where others have an article, a dual or a word such as "alone" or "pair".
_COUNTING = ("ja", "ko", "zh")
_WITH_DUAL = ("ar", "he")
_ORDINAL = re.compile(r"(?:st|nd|rd|th|er|e|[oa])\b|-\w")
_ARTICLE = re.compile(r"\b1[ -]?[^\W\d]")
_NEGATIVE = re.compile(r"(?<=[^\d\n] )[-−]\d[\d.,]{0,20}(?<=\d)")
_MINUS = re.compile(
    r"[-−–]|min|moins|meno|мин|мін|[nz][ue][lr]|cero|нул|[负負]|零下|氷点|マイナス|영하|ลบ|منفی"
)
_TENTHS = re.compile(r" ?[割成折]")
_CENTURY = re.compile(r"世[纪紀]|century|jahrhundert|siecle|siglo|\bвек")
_ALL_DAY = re.compile(r"(?:a|the|all) (?:day|clock)|um die uhr|全天|终日|終日|круглосут")


def fault(source: Numbers, target: Numbers) -> Note | None:
    """The first number that is changed, missing or invented."""
    apart = _figures_apart if source.has_digits or target.has_digits else _words_apart
    lost, new = apart(source, target)
    swapped = (source.show(lost), target.show(new)) if lost and new else _recoded(source, target)
    if swapped:
        right, wrong = swapped
        return Note("It has {wrong} where the original has {right}.", wrong=wrong, right=right)
    if lost:
        return Note("{text} is missing.", text=source.show(lost))
    if (negative := source.has_digits and _NEGATIVE.search(source.text)) and not target.says(
        _MINUS
    ):
        return Note("{text} is missing.", text=negative[0])
    if new:
        return Note("The original has no {number}.", number=target.show(new))
    return None


def _recoded(source: Numbers, target: Numbers) -> tuple[str, str] | None:
    """A code, and what it became if it kept its digits and got other Latin letters."""
    if not (source.has_digits and source.codes):
        return None
    new = {_digits(key): code for key, code in target.codes.items() if key not in source.codes}
    for key, code in source.codes.items():
        if key not in target.codes and _digits(key) in new:
            return code, new[_digits(key)]
    return None


def _digits(code: str) -> str:
    return re.sub(r"\D", "", code)


def _figures_apart(source: Numbers, target: Numbers) -> tuple[Figure | None, Figure | None]:
    """A number that only the source has, and one that only the target has."""
    lost, new = _unstated(source, target), _unstated(target, source)
    if lost and new:
        return lost[0], new[0]
    return (
        next((figure for figure in lost if not _may_go_unsaid(figure, source, target)), None),
        next((figure for figure in new if not _may_go_unsaid(figure, target, source)), None),
    )


def _unstated(own: Numbers, other: Numbers) -> list[Figure]:
    return list(islice((f for f in own.figures if not _stated(f, own, other)), _ENOUGH))


def _words_apart(source: Numbers, target: Numbers) -> tuple[Word | None, Word | None]:
    """Number words are often something else, so only a lone one swapped for another counts."""
    if len(source.words) == 1 and _is_plain(source.words[0]) and len(target.words) == 1:
        [right], [wrong] = source.words, target.words
        # "Half past six" is "halb sieben".
        halves = source.says(_HALF) or target.says(_HALF)
        if _is_plain(wrong) and abs(right.value - wrong.value) not in (0, 12) and not halves:
            return right, wrong
    return None, None


def _is_plain(word: Word) -> bool:
    # One syllable of Chinese or Korean, or a few Arabic letters, may be part of any word.
    return word.whole and 2 < word.value < 100 and word.end - word.start > 2


def _stated(figure: Figure, own: Numbers, other: Numbers) -> bool:
    """Whether the other text has this number in any form."""
    values = figure.values
    if figure.padded and figure.padded not in other.padded:
        return _unpadded(figure, own, other)
    if figure.meridiem and other.meridiems.get(figure.hour) == {"a", "p"} - {figure.meridiem}:
        return False
    if values & other.values:
        return True
    # "5 to 6 million" may become "5 million to 6 million", but not "5 to 6 billion".
    if figure.readings & (other.unscaled if figure.scaled else other.digits):
        return not (figure.scaled and _lacks_scales(other))
    return bool(
        values & other.written
        or (figure.parts and _parts_stated(figure.parts, own, other))
        or own.long.get(figure.start) in other.long_values
        or any(_has_twin(int(value), own, other) for value in values if value == int(value))
        or _is_converted(figure, own, other)
    )


def _unpadded(figure: Figure, own: Numbers, other: Numbers) -> bool:
    """Whether a number that has lost its leading zeros is regrouped, spelled or a time."""
    timed = figure.parts and (figure.hour in own.hours or figure.hour in other.hours)
    return bool(
        own.long.get(figure.start) in other.long_values
        or figure.values & other.written
        or (timed and _parts_stated(figure.parts, own, other))
    )


def _lacks_scales(numbers: Numbers) -> bool:
    # Languages that count in lakhs borrow "million", which CLDR doesn't list for them.
    listed = not {10**6, 10**8}.isdisjoint(numbers.numerals.words.values())
    scaled = any(figure.scale > 1 for figure in numbers.figures)
    return listed and not scaled and all(word.value < 1000 for word in numbers.words)


def _parts_stated(parts: list[int], own: Numbers, other: Numbers) -> bool:
    hour, *rest = parts
    if rest in ([15], [30], [45]) and other.says(_HALF):
        return _has_any({hour, hour + 1, hour % 12, hour % 12 + 1}, other)
    # "10:00" may be "10".
    needed = [hour, *filter(None, rest)]
    return all(_has_any({part}, other) or _has_twin(part, own, other) for part in needed)


def _has_any(values: set[int], numbers: Numbers) -> bool:
    return not (values.isdisjoint(numbers.digits) and values.isdisjoint(numbers.written))


def _has_twin(value: int, own: Numbers, other: Numbers) -> bool:
    """Whether the other text has this hour, month, year or century in its own way."""
    twins = {*_years(value, own, other), *_hours(value, own, other)}
    return _has_any(twins, other) or value in other.months or value in other.romans


def _hours(value: int, own: Numbers, other: Numbers) -> Iterator[int]:
    if value > 24 or not (own.hours or other.hours):
        return
    twins = {value - 12, value + 12} | ({0, 24} if value in (0, 24) else set())
    twins = {t for t in twins if _has_other_name(value, own) and _has_other_name(t, other)}
    if own.says(_HALF) or other.says(_HALF):
        twins |= {value - 1, value + 1, value + 11}
    yield from (twin for twin in twins if value in own.hours or twin in other.hours)


def _has_other_name(hour: int, numbers: Numbers) -> bool:
    """Whether a 24-hour clock may call it something else: 5 am is not 17, nor 12 pm 0."""
    return numbers.meridiems.get(hour) != {"p" if hour == 12 else "a"}


def _years(value: int, own: Numbers, other: Numbers) -> Iterator[int]:
    if value < 100:
        if value in own.short_years:
            yield from (1800 + value, 1900 + value, 2000 + value)
        if own.says(_CENTURY):
            yield from range(value * 100 - 100, value * 100, 10)
    elif 1800 <= value < 2100:
        if value % 100 in other.short_years or value % 100 in other.written:
            yield value % 100
        yield from (value - era for era in _ERAS.get(base(other.language), ()))
    if 1000 <= value < 2100 and other.says(_CENTURY):
        yield value // 100 + 1
    yield from (value + era for era in _ERAS.get(base(own.language), ()) if value + era >= 1800)


def _is_converted(figure: Figure, own: Numbers, other: Numbers) -> bool:
    """Whether the other text has this measure in other units, or this share in other terms."""
    return any(
        _converts(figure, own, theirs, other) or _converts(theirs, other, figure, own)
        for theirs in other.figures[:_ENOUGH]
    )


def _converts(old: Figure, old_text: Numbers, new: Figure, new_text: Numbers) -> bool:
    converted: list[float] = []
    if _TENTHS.match(old_text.text, old.end):
        # 3割 is 30%, and 8折 or 85折 is 20% or 15% off.
        shares = {share for v in old.values for share in (v * 10, 100 - v * 10, 100 - v)}
        return not shares.isdisjoint(new.values)
    if _METRIC.match(new_text.text, new.end):
        for unit, size in _UNITS.items():
            if re.match(rf"[ -]?(?:{unit})\b", old_text.text[old.end : old.end + 10]):
                converted = [float(value) * size for value in old.values]
    return any(abs(float(v) - c) <= _ROUNDING * c for c in converted for v in new.values)


def _may_go_unsaid(figure: Figure, own: Numbers, other: Numbers) -> bool:
    """Whether words that can't be read may stand for it: "a", "both", "half an hour"."""
    if not figure.values:
        return False
    value = max(figure.values)
    if value <= 2 and (base(own.language) in _COUNTING or base(other.language) in _WITH_DUAL):
        return value == int(value)
    if value == 1 and _ARTICLE.match(own.text, figure.start):
        return True
    if figure.start in own.fractions and other.says(_HALF):
        return True
    if value == 24 and other.says(_ALL_DAY):
        return True
    if (value in _HALVES or (value > 1000 and "5" in str(value)[:2])) and other.says(_HALF):
        return True
    if not other.numerals.spelled:
        return value <= 100
    # ICU has no ordinals for some languages, and not all of their forms for others.
    return value <= 10 and _ORDINAL.match(own.text, figure.end) is not None
