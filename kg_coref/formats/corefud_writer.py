"""Writing CorefUD's CoNLL-U."""

import re
from collections import defaultdict
from collections.abc import Iterator

from kg_coref.document import Document
from kg_coref.formats.corefud import FIELDS, SPACES
from kg_coref.formats.tokens import Tokens, brackets, runs
from kg_coref.markup import Markup, Word

_ESCAPED = {space: escape for escape, space in SPACES.items()}
_METADATA = ("language", "date", "title", "url", "source", "author", "section")


def _escaped(value: str) -> str:
    return re.sub(r"[-%()|,=\s]", lambda match: f"%{ord(match[0]):02X}", value)


def _one_line(value: object) -> str:
    return " ".join(str(value).split())


def _entity_marks(markup: Markup, tokens: Tokens, prefix: str) -> dict[int, list[str]]:
    """Each word's Entity and SplitAnte attributes."""
    spans, marks, nothing_skipped = [], defaultdict[int, list[str]](list), [False] * len(tokens.words)
    codes = {link.referent: link.code for link in markup.references if link.code}
    groups: dict[int, list[str]] = defaultdict(list)
    for number, cluster in enumerate(markup.clusters or ()):
        name = f"{prefix}{number}"
        for mention in cluster.mentions:
            words, head = tokens.of(mention), tokens.head(mention)
            words = words if len(mention.spans) > 1 or mention.words else range(words[0], words[-1] + 1)
            other = f"-Code:{_escaped(codes[mention])}" if mention in codes else ""
            details = f"-{_escaped(cluster.type)}-{1 if head is None else words.index(head) + 1}{other}"
            parts = runs(words, nothing_skipped)
            for at, (first, last) in enumerate(parts, 1):
                label = f"{name}[{at}/{len(parts)}]" if len(parts) > 1 else name
                spans.append((first, last, label + details, label))
        groups[tokens.of(cluster.mentions[0])[0]] += [f"{prefix}{member}<{name}" for member in cluster.members]
    for at, found in brackets(spans).items():
        marks[at].append("Entity=" + "".join(found))
        marks[at] += ["SplitAnte=" + ",".join(groups[at])] * bool(groups[at])
    return marks


def _spacing(gap: str | None) -> list[str]:
    if gap is None or gap == " ":
        return []
    return ["SpacesAfter=" + "".join(_ESCAPED.get(space, "\\s") for space in gap)] if gap else ["SpaceAfter=No"]


def _numbers(words: list[Word], sentence: range) -> dict[int | None, str]:
    numbers: dict[int | None, str] = {-1: "0"}
    whole = part = 0
    for at in sentence:
        whole, part = (whole, part + 1) if words[at].is_empty else (whole + 1, 0)
        numbers[at] = f"{whole}.{part}" if part else str(whole)
    return numbers


def _sentence(text: str, words: list[Word], sentence: range, marks: dict[int, list[str]]) -> Iterator[str]:
    numbers, written = _numbers(words, sentence), [at for at in sentence if not words[at].is_empty]
    lasts: dict[int, int] = {}  # each token's last part, by its first
    for at in written:
        lasts[next(reversed(lasts)) if words[at].continues_token else at] = at
    for at in sentence:
        word, spacing = words[at], []
        if at in lasts:
            end = words[lasts[at]].end
            gap = re.match(r"\s*", text[end : end + 200])
            spacing = _spacing(gap[0] if gap and end + len(gap[0]) < len(text) else None)
            if lasts[at] != at:
                yield "\t".join(
                    [f"{numbers[at]}-{numbers[lasts[at]]}", text[word.start : end], *"_" * 7, "|".join(spacing) or "_"]
                )
                spacing = []
        head = numbers.get(word.head, "")
        deps = word.deps or (f"{head}:{word.deprel}" if head and len(written) < len(sentence) else "")
        tree = ("", "") if word.is_empty else (head, word.deprel)
        misc = "|".join(filter(None, [*marks.get(at, ()), word.misc, *spacing]))
        cells = numbers[at], word.form, word.lemma, word.upos, word.xpos, word.feats, *tree, deps, misc
        yield "\t".join(_one_line(cell) or "_" for cell in cells)


def write(document: Document, number: int) -> str:
    """`number` keeps the names of entities apart within a file."""
    tokens, text, name = Tokens(document, surface=False), document.text, _one_line(document.id)
    marks = _entity_marks(document.markup or Markup(), tokens, f"d{number + 1}.e")
    lines = [f"# newdoc id = {name}", f"# global.Entity = {FIELDS}"]
    lines += [f"# meta::{key} = {_one_line(value)}" for key in _METADATA if (value := getattr(document, key))]
    for count, sentence in enumerate(tokens.sentences, 1):
        said = text[tokens.words[sentence[0]].start : tokens.words[sentence[-1]].end]
        lines += [f"# sent_id = {re.sub(r'[ /]', '_', name)}-s{count}", f"# text = {_one_line(said)}"]
        lines += [*_sentence(text, tokens.words, sentence, marks), ""]
    return "\n".join(lines) + "\n" if tokens.words else ""
