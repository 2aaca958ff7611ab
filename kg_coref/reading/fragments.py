"""An article's body in HTML, as feeds and the exports of publishing systems have it."""

import re

from kg_coref.reading.layout import tidy

_BLOCKS = ("p", "div", "br", "li", "tr", "blockquote", "figcaption", *(f"h{level}" for level in range(1, 7)))
_LAYOUT_TAG = re.compile(r"</p>|</div>|<br ?/?>|\A\s*<(b|i|em|strong|span)\b.*</\1>", re.IGNORECASE | re.DOTALL)


def html_text(markup: str) -> str:
    from lxml import etree, html

    fragment = html.fragment_fromstring(markup, create_parent="div")
    etree.strip_elements(fragment, "script", "style", with_tail=False)
    for block in fragment.iter(*_BLOCKS):
        block.text, block.tail = "\n\n" + (block.text or ""), "\n\n" + (block.tail or "")
    return tidy(fragment.text_content())


def body_text(cell: str) -> str:
    """A cell is HTML if tags lay it out. A tag that it only speaks of stays text."""
    return html_text(cell) if _LAYOUT_TAG.search(cell) else tidy(cell)
