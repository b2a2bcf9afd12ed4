"""Catches a model's figure that is known but misused: a wrong boundary, weekday, sum or result."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from checks import expressions
from checks.derivation import comes_to, operand
from checks.figures import Figure, supports
from checks.report import Report
from checks.sentences import Sentence
from checks.support import Pool, rounds_to
from checks.wording import around, bound, has, is_limit
from core.reasoning import Turn
from korean.dates import WEEKDAYS


def check(turn: Turn, sentences: Sequence[Sentence], pool: Pool, report: Report) -> None:
    for sentence in sentences:
        if pool.holder_of_line(sentence.text):
            continue
        for detail in _boundaries(sentence, pool):
            report.fault("figure", detail, sentence.text)
        for detail in (*_weekdays(sentence, turn.today), *_sums(sentence, turn.today)):
            report.fault("sum", detail, sentence.text)
    if replaced := _in_place_of_the_result(sentences, pool):
        report.fault("figure", "계산 도구의 결과(굵게 표시된 값)를 그대로 써야 합니다.", replaced.text)


def equals(value: expressions.Value, figure: Figure, sentence: Sentence) -> bool:
    """Whether the left side of a sum that a sentence shows comes to its right side."""
    if isinstance(value.amount, date):
        return any(supports(given, figure) for given in expressions.figures_of(value))
    # `a ÷ b × 100 = 80%` and `a × 5% × 2년` are written in the reader's units, not the evaluator's.
    amounts = [value.amount, *([value.amount / 100] if figure.kind == "percent" else [])]
    if re.search(r"[×x] ?\d+년", sentence.text):
        amounts.append(value.amount / 12)
    return any(comes_to(amount, figure, sentence) for amount in amounts)


def _boundaries(sentence: Sentence, pool: Pool) -> Iterator[str]:
    for figure in sentence.figures:
        claimed = bound(around(sentence.text, figure)[1])
        given = set() if claimed is None else {bound(after) for after in pool.followers(figure)}
        if claimed not in given and (not claimed) in given:
            right = "'이하'나 '초과'" if claimed else "'이상'이나 '미만'"
            yield f"근거에서 '{sentence.written(figure)}'의 경계는 {right}입니다."
        after = around(sentence.text, figure)[1]
        for said, other, right in (("opens", "closes", "전까지"), ("closes", "opens", "전부터")):
            followers = [text.replace("*", "") for text in pool.followers(figure)] if has(said, after) else []
            if any(has(other, text) for text in followers) and not any(has(said, text) for text in followers):
                yield f"근거에는 '{sentence.written(figure)} {right}'로 되어 있습니다."


def _weekdays(sentence: Sentence, today: date) -> Iterator[str]:
    for figure in sentence.figures:
        said = re.match(rf"\s?\(([{WEEKDAYS}])(?:요일)?\)", around(sentence.text, figure)[1])
        day = operand(sentence.text, figure, today)
        if said and day.has_day and all(WEEKDAYS[one.weekday()] != said[1] for one in day.days):
            yield f"'{sentence.written(figure)}'은(는) {said[1]}요일이 아닙니다."


def _sums(sentence: Sentence, today: date) -> Iterator[str]:
    for source in expressions.WRITTEN.findall(sentence.text):
        try:
            yield f"식 대신 값({expressions.written(expressions.evaluate(source, today).value)})을 적으세요."
        except expressions.BadExpressionError as error:
            yield f"식 '{source}'을(를) 계산하지 못했습니다. {error}"
    for result, value, _ in expressions.equations(sentence.text, sentence.figures, today):
        if not equals(value, result, sentence):
            yield f"식의 값은 '{sentence.written(result)}'이(가) 아니라 {expressions.written(value)}입니다."


def _in_place_of_the_result(sentences: Sequence[Sentence], pool: Pool) -> Sentence | None:
    """The summary may not put another figure, even one of the working, where a result belongs."""
    headings = [part.line for part in sentences if part.text.startswith("#") and part.line > 0]
    summary = [part for part in sentences if not headings or part.line < headings[0]]
    stated = [(part, figure) for part in summary for figure in part.figures]
    results = pool.results()
    if any(supports(r, f) or rounds_to(r, f, part) for r in results for part, f in stated):
        return None
    for part, figure in stated:
        stressed = (
            part.is_bold(figure) or is_limit(part.text, figure) or has("verdict", part.text[figure.end :])
        )
        if stressed and any(result.kind == figure.kind for result in results):
            return part
    return None
