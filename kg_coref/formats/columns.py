"""CoNLL-2012 and SemEval-2010: a token a line, with the mentions as brackets in the last column."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from kg_coref.document import Document
from kg_coref.errors import InputError
from kg_coref.formats.building import CorpusFile, TextBuilder, clusters_of
from kg_coref.formats.tokens import Tokens, brackets
from kg_coref.markup import Markable, Markup, Word

_HEADER = re.compile(r"#\s*begin document\s*(?:\((.*)\);?\s*(?:part (\d+))?|(.*))")
Layout = tuple[int, int, int]  # the columns of the form, the lemma and the part of speech
CONLL, SEMEVAL = (3, 6, 4), (1, 2, 4)


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()


def is_conll(text: str) -> bool:
    """CoNLL-2012 has the document and its part before the token's number, and SemEval has nothing."""
    rows = [line.split() for line in re.findall(r"^[^#\s].*", text, re.MULTILINE)[:2]]
    is_numbered = bool(rows) and len(rows[0]) > 3 and rows[0][1].isdigit() and rows[0][2].isdigit()
    return is_numbered and rows[0][0] == rows[-1][0]


def _document(name: str, lines: list[tuple[int, str]], layout: Layout, file: CorpusFile) -> Document | InputError:
    text, opened, found, opens_sentence = TextBuilder(), defaultdict[str, list[tuple[int, int]]](list), [], True
    for number, line in lines:
        if not line.strip():
            opens_sentence = True
            continue
        *cells, marks = _cells(line)
        form, lemma, tag = (cells[at] if at < len(cells) else "" for at in layout)
        text.add(form, opens_sentence, lemma=lemma.strip("-_"), xpos=tag.strip("-_"))
        at, opens_sentence = len(text.words) - 1, False
        for order, (opens, entity, closes) in enumerate(re.findall(r"(\(?)([^()|\s]+)(\)?)", marks)):
            if opens:
                opened[entity].append((at, order))
            if closes and not opened[entity]:
                return InputError(f"{file.name}, line {number}", f"closes a mention of {entity} that is not open")
            if closes:
                found.append((opened[entity].pop(), at, entity))
    if left := [entity for entity, stack in opened.items() if stack]:
        return InputError(f"{file.name}, document {name}", f"a mention of {left[0]} is never closed")
    entity_of: dict[Markable, str] = {}
    for (first, _), last, entity in sorted(found):  # of two brackets on one span, the reference scorer keeps the first
        entity_of.setdefault(text.markable(first, last), entity)
    clusters = clusters_of((entity, mention) for mention, entity in entity_of.items())
    return Document(name, text.text, origin=file.name, markup=text.markup(clusters))


def read(file: CorpusFile, layout: Layout) -> Iterator[Document | InputError]:
    name, lines = file.stem, list[tuple[int, str]]()
    for number, line in enumerate(re.split(r"\r?\n", file.text + "\n#end document"), 1):
        if (header := _HEADER.match(line)) or re.match(r"#\s*end document", line):
            if any(text.strip() for _, text in lines):
                yield _document(name, lines, layout, file)
            part = f"#{int(header[2])}" if header and header[2] and int(header[2]) else ""
            name, lines = ((header[1] or header[3] or "").strip() + part if header else "") or file.stem, []
        elif not line.startswith("#"):
            lines.append((number, line))


def _body(document: Document, cells: Callable[[int, Word], list[str]], nothing: str) -> str:
    tokens, clusters = Tokens(document), (document.markup or Markup()).clusters or ()
    spans = {tokens.bounds(mention): str(at) for at, cluster in enumerate(clusters) for mention in cluster.mentions}
    marks, lines = brackets((*span, name, name) for span, name in spans.items()), []
    for sentence in tokens.sentences:
        for at in sentence:
            row = [*cells(at - sentence.start, tokens.words[at]), "|".join(marks.get(at, ()))]
            lines.append("\t".join("_".join(cell.split()) or nothing for cell in row))
        lines.append("")
    return "".join(f"{line}\n" for line in lines)


def write_conll(document: Document, _: int) -> str:
    name, part = re.findall(r"^(.*?)(?:#(\d+))?$", " ".join(document.id.split()))[0]

    def cells(at: int, word: Word) -> list[str]:
        first = name.lstrip("#") or "_"
        return [first, part or "0", str(at), word.form, word.xpos or word.upos, "", word.lemma, "", "", "", "*"]

    return f"#begin document ({name}); part {int(part or 0):03}\n{_body(document, cells, '-')}#end document\n"


def write_semeval(document: Document, _: int) -> str:
    def cells(at: int, word: Word) -> list[str]:
        return [str(at + 1), word.form, word.lemma, "", word.xpos or word.upos, "", word.feats, *[""] * 9]

    name = " ".join(document.id.split())
    return f"#begin document {name}\n{_body(document, cells, '_')}#end document {name}\n"
