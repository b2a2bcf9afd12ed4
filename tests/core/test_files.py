import pytest
from hypothesis import given
from hypothesis import settings as limits
from hypothesis import strategies as st

from core.errors import InputError
from core.files import decode, replacing
from core.settings import Settings
from ingest import guides
from prompts.loader import load_profile

ENCODINGS = ["utf-8", "utf-8-sig", "cp949", "utf-16"]
WORDS = [
    "보증금",
    "월세",
    "똠방각하",
    "강서구",
    "1,000",
    "700",
    ",",
    "\n",
    "\t",
    "name",
    "(단위: 만원)",
    "㎡",
    " ",
]


@limits(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=30), st.sampled_from(ENCODINGS))
def test_short_tables_decode_to_what_was_saved(words, encoding):
    text = "구분," + "".join(words)
    assert decode(text.encode(encoding)) == text


def test_bytes_that_are_no_text_are_refused():
    with pytest.raises(InputError, match="UTF-8"):
        decode(b"\xff\xd8\xff\xe0\x80\x81\xdc")


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_settings_profiles_and_guides_open_as_windows_saves_them(tmp_path, settings, encoding):
    def save(path, text):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.replace("\n", "\r\n").encode(encoding))

    save(tmp_path / ".env", "# 모델 설정\nJIPSABU_MODEL=우리모델\n")
    save(settings.home / "profiles/counsellor.toml", 'title = "우리 상담"\n')
    head = "title: 자전거 보관소\ncollection: housing\nas_of: 2026-12-01\nasks:\n  - 자전거는 어디에 두나요\n"
    save(settings.data_folder / "guides/bikes.md", f"---\n{head}---\n## 핵심 요약\n지하에 둡니다.\n")
    assert Settings.load().model == "우리모델"
    assert load_profile(settings).title == "우리 상담"
    assert "지하에 둡니다" in guides.get(settings, "bikes").text


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("old")
    with pytest.raises(ZeroDivisionError), replacing(path) as scratch:
        scratch.write_text(str(1 / 0))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
