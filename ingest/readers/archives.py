"""Refuses zip bombs before a parser unpacks them."""

import io
import zipfile
import zlib
from pathlib import Path

from ingest.readers import limits

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".emf", ".wmf")


def check_zip(file: bytes | Path) -> None:
    """Raise InputError for an archive that is damaged, locked or too large when unpacked."""
    try:
        with zipfile.ZipFile(io.BytesIO(file) if isinstance(file, bytes) else file) as archive:
            members = archive.infolist()
            if any(member.flag_bits & 1 for member in members):
                raise limits.encrypted()
            markup = sum(m.file_size for m in members if not m.filename.lower().endswith(_PICTURES))
            if (
                len(members) > limits.ARCHIVE_MEMBERS
                or markup > limits.MARKUP_BYTES
                or sum(member.file_size for member in members) > limits.UNPACKED_BYTES
            ):
                raise limits.too_heavy()
            for member in members:
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise limits.damaged()
                # A header can understate the size. Read in pieces, the lie fails its checksum cheaply.
                with archive.open(member) as stream:
                    while stream.read(limits.MB):
                        pass
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise limits.damaged() from error
