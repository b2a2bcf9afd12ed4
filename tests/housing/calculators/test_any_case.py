"""Whatever the case holds, a calculator gives a result that passes the checks, a question or a refusal."""

import random

import pytest

from checks.assessment import assess
from core.errors import InputError
from core.reasoning import PASS_SCORE, Draft
from housing import calculators
from housing.case.facts import declared
from reasoners.embedded.worksheets import sections

VALUES = {
    "money": [0, 450_000, 7_000_000, 40_000_000, 65_000_000, 180_000_000, 450_000_000, 1_500_000_000],
    "percent": [0, 2.5, 12],
    "date": ["2019", "2024-02-29", "2026-05", "2026-08-31", "2026-12-20", "2027-05-31"],
    "months": [0, 3, 18, 30, 120],
    "count": [0, 1, 2, 3, 9],
    "age": [17, 24, 31, 50],
    "area": [40, 84, 120],
    "place": ["서울", "경기", "인천", "대전", "경기 성남시"],
}
CASES, JUDGED = 60, 2


def any_case(name, chance):
    facts = [declared()[key] for key in sorted(calculators.uses(name)) if key in declared()]
    share = chance.choice([0.4, 0.7, 0.9])
    return {f.key: chance.choice(list(f.choices) or VALUES[f.kind]) for f in facts if chance.random() < share}


@pytest.mark.parametrize("name", calculators.names())
def test_any_case(turn, name):
    calculator, chance, answered = calculators.load(name), random.Random(name), []
    for _ in range(CASES):
        case = any_case(name, chance)
        try:
            args = calculator.args.model_validate(calculators.arguments(name, case))
        except ValueError:
            continue
        try:
            result = calculator.run(args, turn, lambda: None)
        except InputError:
            continue
        if result.missing:
            assert result.carry.pending["needs"] in declared(), case
        else:
            answered.append(result)
    assert answered
    for result in answered[:JUDGED]:
        draft = Draft(text=sections([result.data["lines"]]), uses=result.evidence)
        verdict = assess(turn, draft, result.evidence, small_talk=False)
        assert verdict.score >= PASS_SCORE, verdict.faults
