"""The Markdown that is understood: CommonMark, and what common dialects add to it."""

import functools
import re
from collections.abc import Callable
from typing import Any

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from smt.documents.nodes import MAX_DEPTH, Unreadable
from smt.system.protect.copies import copies

Rule = Callable[[StateInline, bool], bool]

# Footnotes, heading ids, task boxes, alerts, mathematics, templates, emoji and wiki links.
_EXTRA = re.compile(
    r"(?P<point>\[\^[^\s\[\]]+\]|\{[#.:][^{}\n]*\}$)|(?P<label>^\[(?:[ xX]|![A-Z]+)\](?=\s)"
    r"|\{%[^{}]*%\})"
    r"|\$\$[^$]+\$\$|\$(?!\s)[^$\n]+(?<!\s)\$(?!\d)|\{\{[^{}]*\}\}"
    r"|(?<!\w):[a-z_]+:(?!\w)|\[\[[^\[\]\n]+\]\](?![(\[])"
)
# As far as a bare address can reach. Inside it, `_` and `*` are no emphasis.
_AUTOLINK = re.compile(r"[^\s<>\[\]]{1,4096}(?<!~)")
_SCHEME = re.compile(r"(?:https?|ftp)$")
# Lines with no prose: TOML front matter, display mathematics, a container's fence, a contents list.
_KEPT_LINES = re.compile(
    r"(?:\A\+\+\+\n(?s:.*?)^\+\+\+|\$\$[^$]+\$\$|:::.*|\[TOC\])[ \t]*$", re.MULTILINE
)


def _kept_lines(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    kept = _KEPT_LINES.match(state.src, state.bMarks[line] + state.tShift[line])
    if kept and not silent:
        state.line = min(line + kept[0].count("\n") + 1, end)
    return kept is not None


def _recording(rule: Rule) -> Rule:
    """Wrap a rule, so that its last token keeps the source text in `meta`."""

    def recorded(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        if len(state.tokens) > count:
            token = state.tokens[-1]
            token.meta["raw"] = state.src[start : state.pos]
            if rule in (rules_inline.link, rules_inline.image):
                bracket = state.src.index("[", start)
                end = state.md.helpers.parseLinkLabel(state, bracket)
                tail = state.src[end : state.pos]
                # Where the text is the reference too, the reference must now be spelt out.
                token.meta["tail"] = (
                    tail if tail not in ("]", "][]") else f"]{state.src[bracket:end]}]"
                )
        return True

    return recorded


def _extra(state: StateInline, silent: bool) -> bool:
    if silent:
        return False
    if state.src.startswith("://", state.pos) and (scheme := _SCHEME.search(state.pending[-5:])):
        start = state.pos - len(scheme[0])
        reach = _AUTOLINK.match(state.src, start, state.posMax)
        end = start + next(copies(reach[0] if reach else ""), (0, 0))[1]
        if end <= state.pos:
            return False
        kind, state.pending = "literal", state.pending.removesuffix(scheme[0])
    elif match := _EXTRA.match(state.src, state.pos, state.posMax):
        kind, (start, end) = match.lastgroup or "literal", match.span()
    else:
        return False
    state.push(kind, "", 0).meta["raw"] = state.src[start:end]
    state.pos = end
    return True


def parse_blocks(text: str, references: dict[str, Any]) -> list[Token]:
    """The block tokens. Link definitions are added to `references`."""
    tokens = _parser().parse(text, references)
    if any(token.level >= MAX_DEPTH - 1 for token in tokens):
        raise Unreadable(f"blocks are nested over {MAX_DEPTH} deep")
    return tokens


def parse_inline(text: str, references: dict[str, Any]) -> list[Token]:
    return _parser().inline.parse(text, _parser(), references, [])


@functools.cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH}).enable(["table", "strikethrough"])
    parser.use(front_matter_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    parser.use(admon_plugin).use(deflist_plugin)
    parser.block.ruler.after("fence", "kept_lines", _kept_lines, {"alt": ["paragraph", "list"]})
    parser.disable(["inline", "text_join", "footnote_ref"])
    parser.inline.ruler.before("link", "extra", _extra)
    for name in ("link", "image", "autolink", "escape"):
        parser.inline.ruler.at(name, _recording(getattr(rules_inline, name)))
    parser.inline.ruler.at("backticks", _recording(rules_inline.backtick))
    return parser
