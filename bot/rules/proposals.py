"""Decides what the rules and rewrites propose for a sentence or a whole message."""

from collections.abc import Collection, Mapping

from bot.records import Request
from bot.rules import agreement, joining, recombination, rewrites
from bot.rules.matching import Application, Applications
from bot.rules.name_leaks import NameLeakDetector
from bot.rules.patterns import Bindings
from bot.rules.wordings import Wording


def translate(
    request: Request,
    applications: Applications,
    engine_text: str | None,
    unedited_targets: Collection[str] = (),
) -> Wording | None:
    """Returns the translation by rules, or None if there is none that is worth offering.

    `unedited_targets` are the targets of the templates that only repeat what an engine once wrote.
    """
    translated = recombination.translate(request, applications, engine_text)
    used = recombination.applications_in(translated)
    if not used:
        return None
    # An engine's text is patched only with what a user typed, not with another engine's words.
    is_patch = len(used) < len(translated)
    if is_patch and not any(application.rule.origin == "edit" for application in used):
        return None
    text = joining.join(translated, engine_text or "")
    bindings = _merged(used)
    # A template with no wording of the user's to restore gives way to the engine's grammar.
    is_unedited = all(application.rule.target in unedited_targets for application in used)
    if engine_text and is_unedited and agreement.is_doubtful(text, bindings, engine_text):
        return None
    if len(translated) > 1 or used[0].word_rule:
        return Wording(text, names=bindings.names)
    rule = used[0].rule
    return Wording(text, rule.phrase, rule.user, rule.origin != "use", names=bindings.names)


def rewrite(text: str, replacements: Mapping[str, str], request: Request) -> str:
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


def _merged(applications: Collection[Application]) -> Bindings:
    """Returns the copies and names of several applications together."""
    copies = [copy for each in applications for copy in each.bindings.copies]
    names = [name for each in applications for name in each.bindings.names]
    return Bindings(tuple(copies), tuple(names))
