"""Take the picture of `smt compare`'s report that the docs show. It needs Chromium.

python -m experiments.report_picture
"""

import argparse
import io
import shutil
import tempfile
from pathlib import Path
from shlex import quote

from PIL import Image
from playwright.sync_api import sync_playwright

from experiments.alignment import COMMANDS, lines_of, write_corpus
from experiments.harness import data_folder, run
from smt.evaluate import compare_links, write_report

PICTURE = Path(__file__).parents[1] / "docs/images/report.png"
# Times belong to the benchmarks, where the machine is otherwise idle.
HIDDEN = "#training, #words, #agreement, nav, details, #scores tr > :last-child"


def make_report(folder: Path) -> Path:
    write_corpus(folder, lines_of("sv", "src"), lines_of("sv", "en"))
    best_merge = "atools -i forward -j reverse -c intersect > links"
    run(f"cd {quote(str(folder))}; {COMMANDS['fast_align']}; {best_merge}")
    comparison = compare_links(
        {"fast_align": folder / "links"},
        gold=data_folder() / "align/sv-en/test.links",
        text=(folder / "source", folder / "target"),
        models=["ibm1", "hmm", "joint"],
    )
    write_report(comparison, folder / "report.html")
    return folder / "report.html"


def screenshot(report: Path) -> Image.Image:
    with sync_playwright() as playwright:
        quiet = "--disable-gpu", "--disable-quic", "--disable-background-networking"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page = browser.new_page(viewport={"width": 1240, "height": 880}, device_scale_factor=1.5)
        page.goto(report.as_uri())
        page.add_style_tag(content=f"{HIDDEN} {{ display: none }} body {{ padding-bottom: 20px }}")
        page.select_option("#order", "number")
        page.click("#pair-3")
        return Image.open(io.BytesIO(page.screenshot(full_page=True))).convert("RGB")


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        picture = screenshot(make_report(Path(scratch)))
    picture.quantize(method=Image.Quantize.FASTOCTREE).save(PICTURE, optimize=True)
