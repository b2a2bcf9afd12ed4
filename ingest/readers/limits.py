"""The readers' limits, and the refusals that several formats share."""

from core.errors import InputError

MB = 1024 * 1024
FILE_BYTES = 100 * MB
UNPACKED_BYTES = 200 * MB
MARKUP_BYTES = 30 * MB
"""XML and HTML take many times their size once parsed."""
ARCHIVE_MEMBERS = 5000
PDF_PAGES = 2000
PDF_MEMORY_BYTES = 1024 * MB
PIXELS = 64_000_000
CELLS = 500_000
CHARACTERS = 10_000_000
UPLOAD_SECONDS, UPLOAD_OCR_PAGES = 120, 30
INGEST_SECONDS, INGEST_OCR_PAGES = 1800, 200
OCR_PAGE_SECONDS = 45


def too_slow() -> InputError:
    return InputError(
        "제한 시간 안에 파일을 읽지 못했습니다. "
        "쪽수를 줄이거나, 글자가 선택되는 PDF나 복사한 글을 사용해 주세요."
    )


def too_heavy() -> InputError:
    return InputError("파일을 펼친 크기가 한도를 넘어 읽지 않았습니다. 필요한 부분만 따로 저장해 주세요.")


def damaged() -> InputError:
    return InputError(
        "파일이 손상되었거나 확장자와 내용이 달라 읽을 수 없습니다. 다시 내려받거나 새로 저장해 주세요."
    )


def encrypted() -> InputError:
    return InputError(
        "암호가 걸렸거나 배포용으로 잠긴 파일입니다. 암호를 풀거나 PDF로 인쇄해 다시 저장해 주세요."
    )


def _check(value: int, limit: int, what: str) -> None:
    if value > limit:
        raise InputError(f"{what}까지 읽을 수 있습니다. 파일을 나누거나 크기를 줄여 주세요.")


def check_bytes(size: int, limit: int = FILE_BYTES) -> None:
    _check(size, limit, f"파일이 너무 큽니다. {limit // MB}MB")


def check_characters(count: int) -> None:
    _check(count, CHARACTERS, f"글이 너무 깁니다. {CHARACTERS:,}자")


def check_cells(count: int) -> None:
    _check(count, CELLS, f"표가 너무 큽니다. {CELLS:,}칸")


def check_pixels(count: int) -> None:
    _check(count, PIXELS, f"이미지가 너무 큽니다. {PIXELS // 10_000:,}만 화소")


def check_pages(count: int) -> None:
    _check(count, PDF_PAGES, f"쪽수가 너무 많습니다. {PDF_PAGES:,}쪽")


def check_scanned_pages(count: int, limit: int) -> None:
    _check(count, limit, f"스캔한 쪽이 너무 많습니다. 글자 인식(OCR)은 {limit}쪽")
