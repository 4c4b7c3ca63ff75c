"""What a .blend links from other files, read without Blender, so that a run can do libraries before their shots."""

import gzip
import math
import os
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

_ZSTD_START = b"\x28\xb5\x2f\xfd"
_GZIP_START = b"\x1f\x8b"  # before Blender 3
_LIBRARY = b"LI\0\0"
_LINKED = b"ID\0\0"  # stands for a data-block of the library before it
_TYPES = b"DNA1"
_END = b"ENDB"
_LARGEST_READ = 2**24  # bytes; the table of types is about 130 kB, so only a damaged file asks for more
_CODE_LENGTH = 2


class Link(NamedTuple):
    code: str
    """Blender's two letters for the type, such as OB for an object and GR for a collection"""
    name: str


def read_links(path: Path) -> dict[Path, set[Link]]:
    """By the real path of each library. A file that can't be read has none, and opening it will say what is wrong."""
    try:
        with path.open("rb") as file:
            stored = _read_stored_links(_unpacked(file))
        folder = path.resolve().parent
        return {_locate(library, folder): links for library, links in stored.items()}
    except Exception:  # each decompressor has errors of its own, and one may not be installed
        return {}


def _locate(stored: str, folder: Path) -> Path:
    """Blender starts a relative path with two slashes."""
    return (folder / stored.removeprefix("//").replace("\\", "/")).resolve()


def _unpacked(file: BinaryIO) -> BinaryIO:
    start = file.read(len(_ZSTD_START))
    file.seek(0)
    if start == _ZSTD_START:
        import zstandard  # it comes with Blender

        return cast(BinaryIO, zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True))
    return cast(BinaryIO, gzip.GzipFile(fileobj=file)) if start.startswith(_GZIP_START) else file


def _read_stored_links(file: BinaryIO) -> dict[str, set[Link]]:
    header = file.read(12)
    if not header.startswith(b"BLENDER"):
        return {}
    if header[7:9].isdigit():  # from Blender 5, the header gives its own length, and blocks may be larger
        file.read(int(header[7:9]) - len(header))
        pointer_size = 8
        block_header = struct.Struct("<4s12xq8x")
    else:
        pointer_size = 4 if header[7:8] == b"_" else 8
        block_header = struct.Struct(f"<4si{pointer_size + 8}x")
    blocks = list(_read_blocks(file, block_header))
    if not any(code == _LIBRARY for code, _ in blocks):
        return {}

    offsets = _field_offsets(dict(blocks)[_TYPES], pointer_size)
    path_offset = offsets.get(("Library", "filepath")) or offsets["Library", "name"]
    libraries: dict[str, set[Link]] = {}
    links: set[Link] = set()
    for code, content in blocks:
        if code == _LIBRARY:
            links = libraries.setdefault(_text_at(content, path_offset), set())
        elif code == _LINKED:
            name = _text_at(content, offsets["ID", "name"])
            links.add(Link(name[:_CODE_LENGTH], name[_CODE_LENGTH:]))
    return libraries


def _read_blocks(file: BinaryIO, block_header: struct.Struct) -> Iterator[tuple[bytes, bytes]]:
    """The code and the content of those that tell of links."""
    while True:
        code, size = block_header.unpack(file.read(block_header.size))
        if code == _END or size < 0:
            return
        if code in (_LIBRARY, _LINKED, _TYPES) and size <= _LARGEST_READ:
            yield code, file.read(size)
        else:
            file.seek(size, os.SEEK_CUR)


def _text_at(content: bytes, offset: int) -> str:
    return content[offset : content.index(0, offset)].decode(errors="surrogateescape")


def _field_offsets(table: bytes, pointer_size: int) -> dict[tuple[str, str], int]:
    """In bytes, by the names of the struct and the field, from the file's own table of types."""
    fields, position = _read_names(table, len(b"SDNA"))
    types, position = _read_names(table, position)
    position += len(b"TLEN")
    sizes = struct.unpack_from(f"<{len(types)}H", table, position)
    position = _aligned(position + 2 * len(types))
    (count,) = struct.unpack_from("<4xi", table, position)
    position += 8
    offsets = {}
    for _ in range(count):
        owner, field_count = struct.unpack_from("<2H", table, position)
        start = position + 4
        position = start + 4 * field_count
        if types[owner] not in ("ID", "Library"):
            continue
        offset = 0
        for kind, field in struct.iter_unpack("<2H", table[start:position]):
            declared = fields[field]  # as in C, such as *next or name[66]
            offsets[types[owner], declared.partition("[")[0]] = offset
            length = math.prod(map(int, re.findall(r"\[(\d+)\]", declared)))
            offset += length * (pointer_size if "*" in declared else sizes[kind])
    return offsets


def _read_names(table: bytes, position: int) -> tuple[list[str], int]:
    """A list that has a label and a count before it, and where the next one starts."""
    (count,) = struct.unpack_from("<4xi", table, position)
    *names, rest = table[position + 8 :].split(b"\0", count)
    return [name.decode() for name in names], _aligned(len(table) - len(rest))


def _aligned(position: int) -> int:
    return position + -position % 4
