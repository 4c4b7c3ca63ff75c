"""Compare the last frame of the self-drawing SVG with the still one, in headless Chromium, for each bundled preset.

Each is made from an SVG directly, and by way of a .blend. It prints the largest difference in any pixel, out of 255.

    scripts/browser_check.py [--art FILE.svg] [PRESET ...]
"""

import argparse
import contextlib
import io
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from curve_stylize.arrays import Array
from curve_stylize.cli import main as run_command
from curve_stylize.library import Library

WIDTH, HEIGHT = 600, 450
AFTER_THE_END = 1e5  # seconds
_AT_ONCE = 8  # pairs on one page, since the browser is slow to start
_VISIBLE = 8  # of 255; a browser's own rounding differs by less between two places on a page
_SKETCH = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 300">
<g fill="none" stroke="#222" stroke-width="3" stroke-linecap="round">
<path d="M30 250C90 150 150 300 210 220S330 200 370 250"/><path d="M50 160V80L100 40L150 80V160Z" fill="#f2c14e"/>
<circle cx="290" cy="90" r="45" stroke="#b23"/><path d="M275 80h.01M305 80h.01M270 105q20 18 40 0"/>
<path d="M180 40l40 130M220 40l-40 130" stroke="#26a" stroke-opacity=".5"/></g>
<path d="M170 265h70v9h-70z" fill="#184"/></svg>"""


def show_in_browser(pages: Sequence[tuple[str, float]], folder: Path) -> list[Array]:
    """Return (HEIGHT, WIDTH, 3) for each SVG's text, as Chromium shows it after so many seconds."""
    browser = shutil.which("chromium") or shutil.which("google-chrome") or sys.exit("Chromium is not on the PATH")
    body = "".join(
        text[text.index("<svg") :].replace("curve-stylize-", f"page{index}-") for index, (text, _) in enumerate(pages)
    )
    (folder / "page.html").write_text(
        f"<!doctype html><style>body{{margin:0}} body>svg{{display:block;width:{WIDTH}px;height:{HEIGHT}px}}</style>"
        f"{body}<script>{[float(seconds) for _, seconds in pages]}.forEach((seconds, index) => {{"
        "const svg = document.querySelectorAll('body>svg')[index]; svg.pauseAnimations(); svg.setCurrentTime(seconds)"
        "})</script>",
        encoding="utf-8",
    )
    options = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--hide-scrollbars"]
    options += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # it won't start as root otherwise
        options.append("--no-sandbox")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options += [f"--user-data-dir={profile}", f"--window-size={WIDTH},{HEIGHT * (len(pages) + 1)}"]
        command = [browser, *options, f"--screenshot={folder / 'page.png'}", (folder / "page.html").as_uri()]
        subprocess.run(command, capture_output=True, check=True, timeout=300)
    picture = np.array(Image.open(folder / "page.png").convert("RGB"))
    return [picture[index * HEIGHT : (index + 1) * HEIGHT, :WIDTH] for index in range(len(pages))]


def _apply(source: Path, preset: str, output: Path, *options: str) -> Path:
    with contextlib.redirect_stdout(io.StringIO()):
        if run_command(["apply", str(source), "-p", preset, "-o", str(output), "--overwrite", *options]):
            sys.exit(f"The command failed on {preset}")
    return output


def _make_pair(art: Path, preset: str, through_blend: bool, folder: Path) -> list[tuple[str, float]]:
    """Return the still SVG and the self-drawing one, each with the time at which it is to be shown."""
    if through_blend:
        art = _apply(art, preset, folder / "drawn.blend", "--animate")
        preset = "none"
    still = _apply(art, preset, folder / "still.svg")
    drawn = _apply(art, preset, folder / "drawn.svg", "--animate")
    return [(still.read_text(encoding="utf-8"), 0), (drawn.read_text(encoding="utf-8"), AFTER_THE_END)]


def main() -> int:
    import bpy  # noqa: F401  # once it is loaded, the command starts no worker for each file

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("presets", nargs="*", default=sorted(Library().paths()))
    parser.add_argument("--art", type=Path, help="an SVG to use in place of the built-in sketch")
    options = parser.parse_args()
    cases = [(preset, through_blend) for preset in options.presets for through_blend in (False, True)]
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "art.svg").write_text(_SKETCH, encoding="utf-8")
        for start in range(0, len(cases), _AT_ONCE):
            some = cases[start : start + _AT_ONCE]
            pages = [page for case in some for page in _make_pair(options.art or folder / "art.svg", *case, folder)]
            pictures = show_in_browser(pages, folder)
            for (preset, through_blend), still, last in zip(some, pictures[::2], pictures[1::2], strict=True):
                difference = np.abs(still.astype(int) - last).max()
                is_blank = np.ptp(still) == 0
                failures += bool(is_blank or difference > _VISIBLE)
                source = "a .blend" if through_blend else "an SVG"
                print(f"{preset:18}from {source:10}{'blank' if is_blank else difference:>5}", flush=True)
    print(f"{len(cases) - failures} of {len(cases)} end as their still")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
