import tomllib
from pathlib import Path

import pytest

from core.phones import unlinked
from tests.scripted import PASS, routed

CASES = tomllib.loads(Path(__file__).with_name("whole_answers.toml").read_text("utf-8"))["case"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["calls"][-1][0])
def test_a_whole_answer_is_refused_with_one_wrong_value_and_passes_without(model, ask_model, case):
    right, wrong = case["wrong"]
    model.on("classify", routed(*case["calls"])).on("judge", PASS)
    model.on("compose", case["draft"].replace(right, wrong, 1), *[case["draft"]] * 3)
    answer = ask_model(case["question"])
    assert all(step["ok"] for step in answer["steps"] if "tool" in step)
    scores = [step["score"] >= 4 for step in answer["steps"] if step["node"] == "judge"]
    assert scores == [False, True], model.prompts("compose")[-1].partition('"faults":')[2][:600]
    assert unlinked(answer["text"]).startswith(case["draft"])
