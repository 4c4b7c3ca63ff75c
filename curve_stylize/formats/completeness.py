"""Whether a file that Blender wrote is whole. On a full disk it can leave the end off, and report no error."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

_CHUNK = 2**20
_SEEK_TABLE_END = b"\xb1\xea\x92\x8f"  # closes the index that Blender puts after the compressed data
_LAST_BLOCK = b"ENDB"
_LONGEST_BLOCK_HEADER = 32
_PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
_FRAME_SIZES = (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsz")  # the way to an MP4's list of frames


def is_whole_blend(path: Path) -> bool:
    """For a compressed one: all of it unpacks, down to its last block."""
    import zstandard  # it comes with Blender

    if not _ends_with(path, _SEEK_TABLE_END):
        return False
    end = b""
    with path.open("rb") as file, zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True) as reader:
        try:
            while chunk := reader.read(_CHUNK):
                end = (end + chunk)[-_LONGEST_BLOCK_HEADER:]
        except zstandard.ZstdError:
            return False
    return _LAST_BLOCK in end


def is_whole_png(path: Path) -> bool:
    return _ends_with(path, _PNG_END)


def is_whole_mp4(path: Path, frames: int) -> bool:
    """Its index is written last, and lists every frame of the first track."""
    with path.open("rb") as file:
        start, end = 0, path.stat().st_size
        for name in _FRAME_SIZES:
            found = next((extent for kind, extent in _boxes(file, start, end) if kind == name), None)
            if found is None:
                return False
            start, end = found
        file.seek(start)
        (listed,) = struct.unpack(">8xI", file.read(12))
    return bool(listed >= frames)


def _boxes(file: BinaryIO, start: int, end: int) -> Iterator[tuple[bytes, tuple[int, int]]]:
    """The type of each MP4 box, and where its content starts and ends, as far as the boxes are whole."""
    while start < end:
        file.seek(start)
        size = int.from_bytes(file.read(4))
        kind = file.read(4)
        if size == 1:  # too large for four bytes
            size = int.from_bytes(file.read(8))
        if size < 8 or start + size > end:
            return
        yield kind, (file.tell(), start + size)
        start += size


def _ends_with(path: Path, ending: bytes) -> bool:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - len(ending), 0))
        return file.read() == ending
