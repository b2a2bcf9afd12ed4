"""Files that are too large, locked or broken are refused, and cheaply."""

import json
import struct
import subprocess
import sys
import zlib

import pytest
from PIL import Image

from core.errors import InputError
from ingest.readers import limits, read, read_bytes
from tests import needs
from tests.ingest import samples
from tests.ingest.samples import pdf, saved, write, zipped

UNDER_A_CAP = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))
from core.errors import InputError
from ingest.readers import read
for path in sys.argv[1:]:
    try:
        read(path)
    except InputError as error:
        print(json.dumps(str(error)))
"""
LOCKED = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"


def png_that_claims(width, height):
    data = saved(Image.new("1", (8, 8)), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def understated(archive):
    """The archive, with its directory giving its one member a size of 100 bytes."""
    at = archive.rindex(b"PK\x01\x02") + 24
    return archive[:at] + struct.pack("<I", 100) + archive[at + 4 :]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")
def test_bombs_are_refused_under_a_memory_cap(tmp_path, monkeypatch):
    filler = bytes(limits.MARKUP_BYTES + 1)
    bomb = zipped({"word/document.xml": filler})
    files = {
        "bomb.docx": (bomb, "펼친 크기"),
        "liar.docx": (understated(bomb), "손상"),
        "bomb.hwp": (samples.hwp(filler), "펼친 크기"),
        "span.hwpx": (samples.hwpx([(0, 0, "가", 60000, 60000), (0, 1, "나", 1, 1)]), "표가 너무"),
        "huge.png": (png_that_claims(9000, 9000), "화소"),
        "vast.png": (png_that_claims(60000, 60000), "화소"),
        "scan.pdf": (pdf(["q 600 0 0 800 0 0 cm /I Do Q"] * 1000), "30쪽"),
        "long.pdf": (pdf([""] * 2001), "2,000쪽"),
        "shapes.pdf": (pdf([b"0 0 1 1 re f\n" * 2_000_000]), "펼친 크기"),
    }
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    monkeypatch.setenv("PYTHONPATH", str(needs.ROOT))
    paths = [write(tmp_path, name, data) for name, (data, _) in files.items()]
    done = subprocess.run([sys.executable, "-c", UNDER_A_CAP, *paths], capture_output=True, check=True)
    for name, line in zip(files, done.stdout.splitlines(), strict=True):
        assert files[name][1] in json.loads(line), name


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", pdf([""], trailer=LOCKED), "암호"),
        ("a.hwp", samples.hwp(flags=3), "암호"),
        ("a.hwp", samples.hwp(flags=5), "배포용"),
        ("a.pdf", b"%PDF-1.7 cut short", "손상"),
        ("a.hwpx", samples.hwpx()[:200], "손상"),
        ("a.txt", b"", "빈 파일"),
        ("a.txt", b" \n", "글자를 찾지"),
        ("a.txt", bytes(range(128, 256)), "인코딩"),
        ("a.pptx", zipped({"ppt/a.xml": ""}), "파일 형식"),
        ("a.jsonl", b'{"a": 1}\n{"a": \n', "2번째 줄"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(name, data, cause):
    with pytest.raises(InputError, match=cause):
        read_bytes(name, data)


def test_an_oversized_file_is_refused_by_its_size(tmp_path):
    with (path := tmp_path / "big.txt").open("wb") as stream:
        stream.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(InputError, match="100MB"):
        read(path)
