"""LitBank's .ann files and GAP's table."""

from collections.abc import Iterator

from kg_coref.document import Document
from kg_coref.formats.building import CorpusFile, Offsets, TextBuilder, clusters_of
from kg_coref.markup import Markup


def read_litbank(file: CorpusFile) -> Iterator[Document]:
    if (lines := file.beside(file.path.with_name(f"{file.stem}.txt"))) is None:
        raise ValueError(f"its text, {file.stem}.txt, is not beside it")
    text, firsts = TextBuilder(), []
    for line in lines.splitlines():
        firsts.append(len(text.words))
        for at, form in enumerate(line.split()):
            text.add(form, not at)
    rows = [line.split("\t") for line in file.text.splitlines()]
    entity = {row[1]: row[2] for row in rows if row[0] == "COREF"}
    mentions = [
        (entity[row[1]], text.markable(firsts[int(row[2])] + int(row[3]), firsts[int(row[4])] + int(row[5])))
        for row in rows
        if row[0] == "MENTION" and row[1] in entity
    ]
    markup = text.markup(clusters_of(mentions), convention="litbank")
    yield Document(file.stem, text.text, "en", origin=file.name, markup=markup)


def read_gap(file: CorpusFile) -> Iterator[Document]:
    """A name that the pronoun does not mean is a singleton."""
    headings, *rows = (line.split("\t") for line in file.text.strip().split("\n"))
    for number, cells in enumerate(rows, 2):
        row = dict(zip(map(str.strip, headings), cells, strict=True))
        offsets, mentions = Offsets(row["Text"]), []
        for key in ("Pronoun", "A", "B"):
            start, is_meant = int(row[f"{key}-offset"]), row.get(f"{key}-coref", "true").lower() == "true"
            mentions.append(("Pronoun" if is_meant else key, offsets(start, start + len(row[key]))))
        markup = Markup(clusters=clusters_of(mentions))
        yield Document(row["ID"], offsets.text, "en", origin=f"{file.name}, line {number}", markup=markup)
