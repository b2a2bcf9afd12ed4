"""Makes a draft of what a model wrote: a whole answer, or new words for the sentences that failed."""

import re

from checks import expressions, repair
from checks.wording import is_korean
from core.errors import ModelError
from core.evidence import Json
from core.reasoning import Draft, Status, Turn, Verdict
from housing.case.facts import declared
from reasoners.model.failures import UNUSABLE

# Code writes the source list, so the model's own is dropped.
_OWN_SOURCES = re.compile(r"(?ms)^(?:#+ *|\*\*|\[)(?:출처|Sources\b).*?(?=^#|\Z)")
_FENCED = re.compile(r"(?s)\A\s*```(?:markdown|md|text)?\n(.*)\n```\s*\Z")
_EDIT = re.compile(r"(?m)^\s*\[(\d{1,3})\] ?(.*)$")
_NUMBER = re.compile(r"(?m)(?:^|(?<=[.?!)] ))\[\d{1,3}\] ")
_ASKS_FOR_A_LANGUAGE = re.compile(r"(?i)[영중일국본남]어로|english")


def rejection(verdict: Verdict | None, reason: str | None) -> Json | None:
    """What a retry is shown: its own draft, and every fault by the number of its sentence."""
    if verdict is None or verdict.draft is None:
        return {"reason": reason} if reason else None
    numbers = repair.numbers(verdict.draft.text)
    faults = [
        {"n": numbers[fault.sentence], "problem": fault.detail}
        if fault.sentence in numbers
        else {"problem": fault.detail}
        for fault in verdict.faults
    ]
    shown = {"draft": repair.numbered(verdict.draft.text), "faults": faults}
    is_told = faults and all(line in [f["problem"] for f in faults] for line in verdict.reason.splitlines())
    return shown if is_told else shown | {"reason": verdict.reason}


def answer(turn: Turn, text: str, status: Status) -> Draft:
    """A reply of numbered lines mends the rejected draft. Any other is a whole answer."""
    text = _FENCED.sub(r"\1", text).strip()
    rejected = turn.rejected.draft if turn.rejected else None
    if rejected and _EDIT.match(text) and not re.search(r"(?m)^#", text):
        edits = {int(number): _NUMBER.sub("", words) for number, words in _EDIT.findall(text)}
        mended = repair.mended(rejected.text, edits)
        if not repair.statements(mended):
            return rejected  # It fails again, and so counts as a retry.
        draft = read(turn, mended, rejected.status)
        return draft.model_copy(update={"sums": [*rejected.sums, *draft.sums]})
    draft = read(turn, _NUMBER.sub("", text) if rejected else text, status)
    # A heading is not worth a call.
    wanted = turn.profile.required_sections
    if (
        wanted
        and status == "answered"
        and is_korean(draft.text)
        and wanted[0] not in draft.text
        and draft.text[0] != "#"
    ):
        return draft.model_copy(update={"text": f"## {wanted[0]}\n{draft.text}"})
    return draft


def read(turn: Turn, text: str, status: Status = "answered") -> Draft:
    """The text with its expressions computed. It must be Korean, unless the user wants otherwise."""
    text, sums = expressions.fill_in(
        _OWN_SOURCES.sub("", _FENCED.sub(r"\1", text)).strip(), turn.today, _facts(turn)
    )
    asked = [turn.question, *(past.question for past in turn.history)]
    is_wanted = is_korean(text) or any(_is_foreign(one) or _ASKS_FOR_A_LANGUAGE.search(one) for one in asked)
    if not re.search(r"[^\W\d]", text) or not is_wanted:
        raise ModelError(UNUSABLE)
    return Draft(text=text, status=status, author="model", sums=sums)


def _is_foreign(question: str) -> bool:
    letters = re.findall(r"[^\W\d]", question)
    return 2 * sum("가" <= letter <= "힣" or "ㄱ" <= letter <= "ㅣ" for letter in letters) < len(letters)


def _facts(turn: Turn) -> dict[str, str]:
    return {key: declared()[key].show(value) for key, value in turn.case.items() if key in declared()}
