"""Decides which texts the rules and rewrites propose for a message."""

from collections.abc import Collection, Mapping

from bot.records import Request
from bot.rules import agreement, joining, recombination, rewrites
from bot.rules.matching import Application, Applications
from bot.rules.name_leaks import NameLeakDetector
from bot.rules.patterns import Bindings


def propose(
    request: Request,
    applications: Applications,
    replacements: Mapping[str, str],
    engine_text: str | None,
    unedited_targets: Collection[str] = (),
) -> list[str]:
    """Returns up to two texts: the translation by rules, and the engine's text if rewritten.

    The user's rewrites, `replacements`, apply to both. `unedited_targets` are the targets of the
    templates that only repeat what an engine once wrote.
    """
    texts = []
    by_rules = _translate(request, applications, engine_text, unedited_targets)
    if by_rules is not None:
        by_rules = _rewrite(by_rules, replacements, request)
        if all(part in by_rules for part in request.verbatim):
            texts.append(by_rules)
    if engine_text:
        rewritten = _rewrite(engine_text, replacements, request)
        if rewritten != engine_text and rewritten not in texts:
            texts.append(rewritten)
    return texts


def _translate(
    request: Request,
    applications: Applications,
    engine_text: str | None,
    unedited_targets: Collection[str],
) -> str | None:
    """Returns the translation by rules, or None if there is none that is worth a row."""
    if not applications:
        return None
    translated = recombination.translate(request, applications, engine_text)
    used = recombination.applications_in(translated)
    if not used:
        return None
    # An engine's text is patched only with what a user typed, not with another engine's words.
    is_patch = len(used) < len(translated)
    if is_patch and not any(application.rule.origin == "edit" for application in used):
        return None
    text = joining.join(translated, engine_text or "")
    # A template with no wording of the user's to restore gives way to the engine's grammar.
    is_unedited = all(application.rule.target in unedited_targets for application in used)
    if engine_text and is_unedited and agreement.is_doubtful(text, _merged(used), engine_text):
        return None
    return text


def _merged(applications: Collection[Application]) -> Bindings:
    """Returns the copies and names of several applications together."""
    copies = [copy for each in applications for copy in each.bindings.copies]
    names = [name for each in applications for name in each.bindings.names]
    return Bindings(tuple(copies), tuple(names))


def _rewrite(text: str, replacements: Mapping[str, str], request: Request) -> str:
    """Returns the text after the user's rewrites, except for those that would leak a name."""
    applicable = {old: new for old, new in replacements.items() if old in text}
    if not applicable:
        return text
    untouchable = [*request.verbatim, *(term.target for term in request.terms)]
    leaks = NameLeakDetector(request, text)
    rewritten = rewrites.apply(text, applicable, untouchable)
    leaked = leaks.find(rewritten)
    if not leaked:
        return rewritten
    safe = {old: new for old, new in applicable.items() if not any(name in new for name in leaked)}
    rewritten = rewrites.apply(text, safe, untouchable)
    return text if leaks.find(rewritten) else rewritten
