"""Saved pages, and RSS and Atom files. Nothing that they link to is fetched."""

import io
import re
from collections.abc import Iterator
from typing import Any

from kg_coref.document import Document
from kg_coref.errors import InputError
from kg_coref.reading.exports import MAX_EXPORT_BYTES
from kg_coref.reading.fields import Hints, attempt
from kg_coref.reading.files import decode, read_bytes
from kg_coref.reading.fragments import html_text
from kg_coref.reading.layout import tidy
from kg_coref.reading.sources import Source
from kg_coref.reading.texts import MAX_TEXT_BYTES, prose, whole_file

_PUBLISHED = """//meta[@property='article:published_time' or @name='article:published_time'
  or @itemprop='datePublished']/@content | //time[@itemprop='datePublished']/@datetime"""


def _published(page: Any) -> str | None:
    """With the time of day, which trafilatura drops."""
    linked_data = " ".join(page.xpath("//script[@type='application/ld+json']/text()"))
    stated = [*page.xpath(_PUBLISHED), *re.findall(r'"datePublished"\s*:\s*"([^"]+)"', linked_data)]
    return next((str(value) for value in stated if re.match(r"\s*\d{4}-\d\d-\d\d", value)), None)


def read_page(source: Source, hints: Hints) -> Iterator[Document]:
    import trafilatura
    from charset_normalizer.utils import any_specified_encoding

    data = read_bytes(source.stream, source.name, MAX_TEXT_BYTES)
    declared = any_specified_encoding(data)
    html = (
        prose(data, source.name, hints.language)
        if declared in (None, "utf_8")
        else decode(data, source.name, None, declared)
    )
    page = trafilatura.load_html(html)
    published = None if page is None else _published(page)
    only_stated_dates = {"extensive_search": False, "original_date": True}
    found: Any = trafilatura.bare_extraction(
        page, with_metadata=True, include_comments=False, date_extraction_params=only_stated_dates
    )
    if found is None or not found.text:
        raise InputError(source.name, "has no article text")
    yield whole_file(
        source,
        hints,
        tidy(found.text.replace("\n", "\n\n")),
        date=published or found.date,
        title=found.title,
        url=found.url,
        source=found.sitename,
        author=found.author,
        section=next(iter(found.categories or ()), None),
    )


def _entry_text(detail: Any) -> str:
    is_html = "html" in detail["type"] and detail["value"].strip()
    return html_text(detail["value"]) if is_html else tidy(detail["value"])


def read_feed(source: Source, hints: Hints) -> Iterator[Document | InputError]:
    import feedparser

    feed = feedparser.parse(io.BytesIO(read_bytes(source.stream, source.name, MAX_EXPORT_BYTES)))
    if not feed.get("version"):
        raise InputError(source.name, "is not an RSS or Atom feed")
    for number, entry in enumerate(feed.entries, 1):
        details = entry.get("content") or [entry.get("summary_detail", {"type": "", "value": ""})]
        own_id = entry.get("id", "")
        fields = {
            "id": own_id if ":" in own_id else entry.get("link"),  # a bare number is unique only within its feed
            "text": max(map(_entry_text, details), key=len),
            "date": entry.get("published") or entry.get("updated"),
            "title": entry.get("title"),
            "url": entry.get("link"),
            "source": feed.feed.get("title"),
            "author": entry.get("author"),
            "section": next((tag.get("term") for tag in entry.get("tags", ())), None),
        }
        yield attempt(fields, hints, f"{source.name}, item {number}")
    if "no element found" in str(feed.get("bozo_exception")) or "unclosed" in str(feed.get("bozo_exception")):
        raise InputError(source.name, f"is cut short after {len(feed.entries)} items")
