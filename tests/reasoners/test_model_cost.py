"""What a turn really sends, and the relay that counts it."""

from concurrent.futures import ThreadPoolExecutor

from bench import drafts, relay
from bench.relay_server import Folder, Relay, forward, request_text
from reasoners.model import wire
from tests.graph.drafts import GOOD, INVENTED, LOOK_UP, PLAN, QUESTION
from tests.scripted import PASS, routed


def test_a_turn_with_three_searches_takes_three_calls_within_the_budget(model, settings, synced_home):
    searches = [
        ("search_korean_law", {"query": query}) for query in ("계약갱신요구권 기간", "갱신 거절 사유")
    ]
    model.on("classify", routed(LOOK_UP, *searches)).on("compose", GOOD).on("judge", PASS)
    between = Relay(forward(model.url, None, 20))
    played = relay.play(
        settings.model_copy(update={"home": synced_home}), between, "c1", {"question": QUESTION}
    )
    between.close()
    figures = relay.summary(played)
    assert (figures["calls before the answer, median"], figures["first drafts refused"]) == (3, 0)
    assert sum(wire.tokens(request_text(body)) for _, body in model.requests) <= 12_000


def test_the_replay_counts_a_refused_first_draft(settings):
    row = {"question": QUESTION, "tool_plan": PLAN["tool_plan"]}
    assert "제99조" in drafts.faults_of(settings, {**row, "draft": INVENTED})[0][0]
    earlier = [{"question": "안녕하세요", "answer": "2027년 2월 9일까지 알리세요."}]
    repeated = {**row, "history": earlier, "draft": f"{GOOD} 2027년 2월 9일까지 알리세요."}
    assert drafts.faults_of(settings, repeated)[0] == []


def test_a_reply_file_answers_a_request_file(tmp_path):
    folder = Folder(tmp_path / "relay", 20)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(folder, 7, "", {"messages": [{"role": "user", "content": "보증금"}]})
        (tmp_path / "relay/0007.reply.md").write_text('{"calls": [{"name": "ask_user"}]}', "utf-8")
    assert waiting.result()[1]["choices"][0]["message"]["tool_calls"][0]["function"]["name"] == "ask_user"
    assert "보증금" in (tmp_path / "relay/0007.request.md").read_text("utf-8")
