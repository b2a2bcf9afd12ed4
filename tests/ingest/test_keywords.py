import math

import pytest

from ingest.keywords import KeywordIndex, tokens


@pytest.mark.parametrize(
    ("query", "text"),
    [("집이", "집을"), ("채권최고액", "채 권 최 고 액"), ("240000원", "240,000원을"), ("hug", "ＨＵＧ의")],
)
def test_spellings_that_should_meet(query, text):
    assert KeywordIndex.build(["다른 글", text]).search(query, 5)[0][0] == 1


def test_a_figure_keeps_its_unit():
    assert "2년" in tokens("2년간")


def test_scores_are_bm25_and_survive_saving(tmp_path):
    KeywordIndex.build(["전세 전세 월세", "매매"]).save(path := tmp_path / "words.npz")
    index = KeywordIndex.load(path)
    expected = math.log(2) * 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 3 / 2))
    assert index.scores("전세").tolist() == pytest.approx([expected, 0])
    assert index.coverage("전세 매매").tolist() == pytest.approx([0.5, 0.5])
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(ValueError, match="damaged"):
        KeywordIndex.load(path)
