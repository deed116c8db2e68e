"""Cut a chapter into slides.

A heading starts a slide, and prose flows on until the slide is full. A picture leaves room for one paragraph.
Solutions, sliders and the code that only makes an output stay in the notebook.
"""

from __future__ import annotations

import ast
import re
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from io import BytesIO
from textwrap import fill
from typing import TYPE_CHECKING, Literal, NamedTuple

from markdown_it.tree import SyntaxTreeNode
from PIL import Image
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from committee.workbook.chapters import tags
from committee.workbook.exhibits import METADATA_KEY
from committee.workbook.markup import MARKDOWN

if TYPE_CHECKING:
    from nbformat import NotebookNode

# Room is counted in lines of prose.
_LINES_PER_SLIDE = 11
_LETTERS_PER_LINE = 80
_LINES_PER_FORMULA = 2.5
_LINES_PER_PICTURE = 6
_WIDEST_BESIDE_TEXT = 1.7  # width over height
_MOST_TABLE_ROWS = 14
_MOST_LISTING_LINES = 32
_WIDEST_PRINTED_LINE = 110
_LEFT_OUT = {"solution", "exercise", "check", "nbval-ignore-output", "no-slide"}
# A deck is one file that travels alone, so a link to a neighbour of the notebook would be dead.
_LOCAL_LINK = re.compile(r'<a href="(?![a-z]+:)[^>]*>(.*?)</a>', re.DOTALL)


class Block(NamedTuple):
    """A piece of a slide. A ``lead`` is prose that wants to stay with what follows it."""

    kind: Literal["heading", "prose", "lead", "listing", "picture"]
    html: str
    lines: float = 0


@dataclass
class Slide:
    heading: str
    blocks: list[Block] = field(default_factory=list)


def outline(notebook: NotebookNode) -> list[Slide]:
    """The slides of a chapter, as HTML fragments."""
    slides = [Slide("")]
    leads: list[Block] = []
    for block in (block for cell in notebook.cells for block in _cell_blocks(cell)):
        if block.kind == "lead":
            leads.append(block)
        elif block.kind == "heading":
            _place(leads, slides)
            slides.append(Slide(block.html))
        else:
            _place([*leads, block], slides)
        if block.kind != "lead":
            leads = []
    _place(leads, slides)
    return [slide for slide in slides if slide.blocks]


def _place(blocks: list[Block], slides: list[Slide]) -> None:
    last = slides[-1]
    together = last.blocks + blocks
    too_tall = sum(block.lines for block in together) > _LINES_PER_SLIDE
    too_wide = {"listing", "picture"} <= {block.kind for block in together}
    if blocks and last.blocks and (too_tall or too_wide):
        slides.append(Slide(last.heading))
    slides[-1].blocks += blocks


def _cell_blocks(cell: NotebookNode) -> Iterator[Block]:
    if _LEFT_OUT.intersection(tags(cell)):
        return
    if cell.cell_type == "markdown":
        yield from _prose_blocks(cell.source)
    elif cell.cell_type == "code":
        code = cell.source if "slide" in tags(cell) else _definitions(cell.source)
        listing = list(_listing(code, python=True)) if code and "helper" not in tags(cell) else []
        # A caption with nothing after it belongs to the cell's own code.
        yield from _captioned(listing, _caption(cell.outputs[-1]) if cell.outputs else "")
        yield from _output_blocks(cell.outputs)


def _prose_blocks(text: str) -> Iterator[Block]:
    source = text.splitlines()
    for node in SyntaxTreeNode(MARKDOWN.parse(text)).children:
        lines = source[slice(*node.map or (0, 0))]
        if node.type == "heading":
            yield Block("heading", MARKDOWN.renderInline(node.children[0].content))
            continue
        if node.type == "fence":
            yield from _listing(node.content.rstrip(), python=node.info == "python")
            continue
        html = _html(node)
        words = " ".join(lines).strip()
        if node.type == "math_block":
            yield Block("prose", html, _LINES_PER_FORMULA + words.count(r"\\"))
        elif node.type == "bullet_list" and _height(words, html) > _LINES_PER_SLIDE:
            for item in node.children:
                letters = len(" ".join(source[slice(*item.map or (0, 0))]))
                yield Block("prose", f"<ul>{_html(item)}</ul>", letters / _LETTERS_PER_LINE + 1)
        else:
            unfinished = node.type == "paragraph" and not re.search(r"[.?!][*)\"$]*$", words)
            yield Block("lead" if unfinished else "prose", html, _height(words, html))


def _html(node: SyntaxTreeNode) -> str:
    return _LOCAL_LINK.sub(r"\1", MARKDOWN.renderer.render(node.to_tokens(), MARKDOWN.options, {}))


def _height(words: str, html: str) -> float:
    return len(words) / _LETTERS_PER_LINE + 1 + 0.6 * len(re.findall("<(?:li|tr)>", html))


def _definitions(code: str) -> str:
    """The functions and classes of a cell, but for those that draw or display: the method from scratch."""
    try:
        statements = ast.parse(code).body
    except SyntaxError:  # IPython's magics
        return ""
    definitions = [node for node in statements if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    sources = [ast.get_source_segment(code, node) or "" for node in definitions]
    return "\n\n".join(text for text in sources if not re.search(r"\b(plt|ax|exhibit|display)\b", text))


def _listing(text: str, *, python: bool) -> Iterator[Block]:
    length = text.count("\n") + 1
    if length <= _MOST_LISTING_LINES:
        style = HtmlFormatter(noclasses=True, nowrap=True)
        html = highlight(text, PythonLexer(), style) if python else escape(text)
        yield Block("listing", f"<pre>{html}</pre>", 0.7 * length + 1)


def _output_blocks(outputs: list[NotebookNode]) -> Iterator[Block]:
    caption = ""
    for output in outputs:
        if not _caption(output):
            yield from _captioned(list(_shown(output)), caption)
        caption = _caption(output)


def _caption(output: NotebookNode) -> str:
    if METADATA_KEY not in output.get("metadata", {}):
        return ""
    return f'<div class="caption">{MARKDOWN.render(output.data["text/markdown"])}</div>'


def _captioned(blocks: list[Block], caption: str) -> list[Block]:
    if not (blocks and caption):
        return blocks
    html = "".join(block.html for block in blocks) + caption
    lines = sum(block.lines for block in blocks) + len(caption) / (2 * _LETTERS_PER_LINE)
    return [Block(blocks[0].kind, html, lines)]


def _shown(output: NotebookNode) -> Iterator[Block]:
    data = output.get("data", {})
    if "image/png" in data:
        yield _picture(data["image/png"].strip())
    elif "text/markdown" in data:
        yield from _prose_blocks(data["text/markdown"])
    elif "text/html" in data:
        yield from _table(data["text/html"])
    elif text := output.get("text") or data.get("text/plain"):
        lines = [fill(line, _WIDEST_PRINTED_LINE) for line in text.rstrip().splitlines()]
        yield from _listing("\n".join(lines), python=False)


def _picture(png: str) -> Block:
    width, height = Image.open(BytesIO(b64decode(png))).size
    shape = "wide" if width > _WIDEST_BESIDE_TEXT * height else "compact"
    html = f'<img class="{shape}" alt="A figure of the chapter" src="data:image/png;base64,{png}">'
    return Block("picture", html, _LINES_PER_PICTURE)


def _table(html: str) -> Iterator[Block]:
    """The table, or its first rows with a note that says so. A folded one stays in the notebook."""
    head, _, body = html.partition("<tbody>")
    rows = re.findall(r"<tr\b.*?</tr>", body, re.DOTALL)
    if "<details>" in html:
        return
    if len(rows) > _MOST_TABLE_ROWS:
        note = f'<p class="caption">The first {_MOST_TABLE_ROWS} of {len(rows)} rows.</p>'
        start = head[head.index("<table") :]
        html = f"{start}<tbody>{''.join(rows[:_MOST_TABLE_ROWS])}</tbody></table>{note}"
    yield Block("prose", html, 0.9 * min(len(rows), _MOST_TABLE_ROWS) + 2)
