"""Runs beginner questions on a real, bad model, and audits what reaches the user.

Serve the model first, and give its address: see docs/model.md. This tests the guards, not quality.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from bench.speed import beginner_questions
from checks.figures import find_figures, supports
from core.settings import Settings
from graph import build_graph
from ingest import guides, laws
from ingest.laws.citations import find_citations


def unchecked(settings: Settings, question: str, answer: dict) -> list[str]:
    """Articles that do not exist, and figures that are in neither the listed sources nor the question."""
    texts = [
        question,
        *(line for item in answer["calculations"] for line in [*item["working"], *item["warnings"]]),
    ]
    for source in answer["sources"]:
        whole = laws.cite(settings, source["law"], source["article"]) if source["kind"] == "statute" else None
        whole = whole or (guides.get(settings, source["guide"]) if source.get("guide") else None)
        texts += [
            whole.text if whole else source.get("text", ""),
            source["title"],
            source.get("effective", ""),
        ]
    known = find_figures("\n".join(texts))
    body = answer["text"].partition("## 출처")[0].partition("※")[0]
    strays = [body[f.start : f.end] for f in find_figures(body) if not any(supports(k, f) for k in known)]
    cited = [(c.law, c.article) for c in find_citations(body) if c.law]
    return strays + [f"{law} {article}" for law, article in cited if not laws.cite(settings, law, article)]


def main() -> None:
    url, model, count = sys.argv[1], sys.argv[2], int(sys.argv[3]) if len(sys.argv) > 3 else 20
    outcomes: Counter[str] = Counter()
    strays = replies = 0
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(
            home=Path(home),
            openai_base_url=url,
            model=model,
            model_timeout=1200,
            embeddings="builtin",
            model_max_tokens=100,  # Such a model rambles on to the limit, for ten minutes on one core.
        )
        # One tool and no statute text, so that a prompt fits a small model's context and drafts get written.
        narrow = 'tools = ["search_korean_law"]\nskills = ["counsel"]\nmemory_fields = []'
        (settings.folder("profiles") / "counsellor.toml").write_text(narrow, "utf-8")
        graph = build_graph(settings)
        for question in beginner_questions()[:: 60 // count][:count]:
            answer = graph.invoke({"question": question})["answer"]
            found = unchecked(settings, question, answer)
            notice = next((line for line in answer["text"].splitlines() if "내장 엔진" in line), "")
            scores = [step["score"] for step in answer["steps"] if step["node"] == "judge"]
            print(answer["reasoner"], answer["status"], scores, notice, *found, flush=True)
            outcomes[f"{answer['reasoner']} {answer['status']}"] += 1
            strays += len(found)
            replies += 1
    print(f"{replies} questions, no crash, {strays} unchecked articles or figures; {dict(outcomes)}")


if __name__ == "__main__":
    main()
