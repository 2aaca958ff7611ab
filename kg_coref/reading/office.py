"""PDF and Word files. Their dates and authors are those of the file, not of the article, and are not read."""

import io
import logging
import zipfile
from collections.abc import Iterator

from kg_coref.document import Document
from kg_coref.errors import InputError
from kg_coref.reading.fields import Hints
from kg_coref.reading.files import read_bytes
from kg_coref.reading.layout import tidy
from kg_coref.reading.preparing import MAX_CHARACTERS
from kg_coref.reading.sources import FREE_EXPANSION, MAX_EXPANSION, Source
from kg_coref.reading.texts import whole_file

MAX_OFFICE_BYTES, MAX_PAGES = 256 * 2**20, 2000
_FEWEST_LETTERS = 60  # on a page that has a picture; a scanner may stamp a line of its own


def package(source: Source) -> io.BytesIO:
    """A Word or Excel file, which is a zip archive."""
    data = read_bytes(source.stream, source.name, MAX_OFFICE_BYTES)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(source.name, "is locked with a password, or is in Office's format from before 2007")
    limit = max(FREE_EXPANSION, MAX_EXPANSION * len(data))
    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > limit:
        raise InputError(source.name, f"expands past the limit of {limit // 2**20:,} MiB for a file of its size")
    return io.BytesIO(data)


def read_docx(source: Source, hints: Hints) -> Iterator[Document]:
    import docx

    file = docx.Document(package(source))
    # Runs, and not the paragraph's own text, so that tracked insertions count.
    paragraphs = (
        "".join(run.text for run in paragraph.xpath("w:r | w:hyperlink/w:r | w:ins/w:r | w:smartTag/w:r"))
        for paragraph in file.element.body.xpath(".//w:p[not(ancestor::*[local-name()='Fallback'])]")
    )
    yield whole_file(source, hints, tidy("\n\n".join(paragraphs)), title=file.core_properties.title)


def read_pdf(source: Source, hints: Hints) -> Iterator[Document]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    file = PdfReader(io.BytesIO(read_bytes(source.stream, source.name, MAX_OFFICE_BYTES)))
    if file.is_encrypted and not file.decrypt(""):
        raise InputError(source.name, "is locked with a password")
    if len(file.pages) > MAX_PAGES:
        raise InputError(source.name, f"has {len(file.pages):,} pages; the limit is {MAX_PAGES:,}")
    texts, scanned, size = [], 0, 0
    for page in file.pages:
        texts.append(page.extract_text().strip())
        scanned += len(texts[-1]) < _FEWEST_LETTERS and len(page.images) > 0
        if (size := size + len(texts[-1])) > MAX_CHARACTERS:
            raise InputError(source.name, f"has more than the limit of {MAX_CHARACTERS:,} characters")
    if not size or scanned * 2 > len(texts):
        raise InputError(source.name, "is scanned: its pages are pictures with no text. Run OCR on it first")
    title = file.metadata.title if file.metadata else None
    yield whole_file(source, hints, tidy("\n".join(texts), hyphenated=True), title=title)
