"""What the pages point to exists: files, headings, commands and options."""

import re
from urllib.parse import unquote, urlsplit

from smt.cli.main import app
from tests.docs.pages import ALL_PAGES, MANUAL, ROOT, anchors, for_each, inline

# Options of other programs that the pages name.
FOREIGN = {"--memory-limit"}


def options_of(command):
    own = {name for parameter in command.params for name in parameter.opts}
    return own.union(["-h", "--help"], *map(options_of, getattr(command, "commands", {}).values()))


def addresses(page):
    tokens = inline(page, "link_open", "image")
    found = [urlsplit(token.attrs.get("href") or token.attrs["src"]) for token in tokens]
    return [
        ((page.parent / unquote(each.path)).resolve() if each.path else page, each.fragment)
        for each in found
        if not each.scheme
    ]


@for_each(ALL_PAGES)
def test_links_and_pictures_resolve(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in addresses(page)
        if not path.exists() or (anchor and unquote(anchor) not in anchors(path))
    ]
    assert not broken


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(MANUAL[1:]) <= {path for path, _ in addresses(ROOT / "README.md")}
    shown = {path for page in ALL_PAGES for path, _ in addresses(page)}
    assert set((ROOT / "docs/images").iterdir()) <= shown


@for_each(MANUAL)
def test_commands_and_options_exist(page):
    """An option after `smt align` must be that command's; one on its own may be any command's."""
    root, unknown = app, []
    for span in inline(page, "code_inline"):
        first, *words = span.content.split()
        command = root
        if first == "smt":
            while words and hasattr(command, "commands") and re.fullmatch(r"\w[a-z-]*", words[0]):
                command = command.commands[words.pop(0)]
        elif not first.startswith("--"):
            continue
        named = set(re.findall(r"(?<!\S)--?[a-zA-Z][\w-]*", span.content))
        unknown += named - options_of(command) - FOREIGN
    assert not unknown
