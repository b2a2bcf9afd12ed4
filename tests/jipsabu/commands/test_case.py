import json

from jipsabu.terminal import chosen, printable
from tests.jipsabu.commands.test_commands import run
from tests.services.stand_in import stored_bytes


def test_the_case_is_set_shown_and_erased(settings):
    assert "1억 5,000만 원" in run("case", "set", "now.deposit", "1억5천", "--user", "set").stdout
    run("case", "--user", "set", "set", "next.landlord_name", "남궁보라")
    facts = json.loads(run("case", "--user", "set", "--json").stdout)["facts"]
    assert [fact["raw"] for fact in facts] == [150_000_000, "남궁보라"]
    assert "[알아보는 집]\n- 집주인 이름: 남궁보라" in run("case", "show", "--user", "set").stdout
    assert "없습니다" in run("case").stdout and "erase" in run("case", "--help").stdout
    assert "단위와 함께" in run("case", "set", "now.deposit", "많이").stderr
    assert run("case", "erase", "now.deposit").exit_code == 1
    run("case", "erase", "--user", "set")
    assert "남궁보라".encode() not in stored_bytes(settings)


def test_choices_are_numbered_once_and_links_are_plain():
    choices = [{"label": label, "message": f"{label} 질문"} for label in ("갱신", "해지")]
    answer = {"reasoner": "embedded", "replies": [], "checks": [], "understood": [], "choices": choices}
    answer["actions"] = [{"date": "2027-04-29", "text": "알리기"}]
    for text in ("어느 쪽인가요?\n- 갱신\n- 해지\n\n공단 [132](tel:132)", "공단 [132](tel:132)"):
        shown = printable({**answer, "text": text})
        assert "  1. 갱신\n  2. 해지" in shown and shown.count("해지") == 1
        assert "공단 132\n" in shown and "2027년 4월 29일(목): 알리기" in shown
    assert [chosen(line, choices) for line in ("2", "1번", "3", "2억")] == [
        "해지 질문",
        "갱신 질문",
        "3",
        "2억",
    ]


def test_a_number_takes_a_choice_in_chat(graph):
    run("chat", "--session", "s", input="확정일자가 뭐예요?\n1\n")
    messages = graph.get_state({"configurable": {"user_id": "local", "thread_id": "s"}}).values["messages"]
    assert messages[2].text == messages[1].response_metadata["answer"]["choices"][0]["message"]
