"""RU-EVAL-2019's offset files: Chains/N.txt, with Mentions/N.txt and Texts/N.txt beside it if they are at hand."""

from collections import Counter
from collections.abc import Iterator

from kg_coref.document import Document
from kg_coref.formats.building import CorpusFile, Offsets, clusters_of, in_order
from kg_coref.markup import Markup


def _rows(text: str, width: int) -> Iterator[list[int]]:
    for number, line in enumerate(text.splitlines(), 1):
        if (cells := line.split()) and (len(cells) != width or not all(map(str.isdecimal, cells))):
            raise ValueError(f"line {number} does not have {width} numbers")
        if cells:
            yield list(map(int, cells))


def read(file: CorpusFile) -> Iterator[Document]:
    def layer(name: str) -> str | None:
        return file.beside(file.path.parent.with_name(name) / file.path.name) if file.path.parent.name else None

    offsets = Offsets(layer("Texts"))
    mentions = [(chain, offsets(start, start + length)) for _, start, length, chain in _rows(file.text, 4)]
    sizes, uses = Counter(chain for chain, _ in mentions), Counter(mention for _, mention in mentions)
    problems = [f"the mention at {mention.start} is repeated" for mention, count in uses.items() if count > 1]
    problems += [f"chain {chain} has a single mention" for chain, size in sizes.items() if size == 1]
    warnings = ["its chain ids skip a number"] * bool(sizes and max(sizes) - min(sizes) >= len(sizes))
    every = (offsets(start, start + length) for _, start, length in _rows(layer("Mentions") or "", 3))
    mentions += [(-at, mention) for at, mention in enumerate(every, 1) if mention not in uses]
    markup = Markup(
        clusters=clusters_of(mentions),
        convention="rucor",
        has_text=offsets.has_text,
        problems=tuple(problems),
        warnings=tuple(warnings),
    )
    yield Document(file.stem, offsets.text, origin=file.name, markup=markup)


def write(document: Document) -> dict[str, str]:
    markup = document.markup or Markup()
    owner = {
        (mention.start, mention.end): at
        for mention, at in sorted(
            ((mention, at) for at, cluster in enumerate(markup.clusters or ()) for mention in cluster.mentions),
            key=lambda pair: in_order(pair[0]),
        )
    }
    chains = [chain for chain, size in Counter(owner.values()).items() if size > 1]
    number = {chain: at for at, chain in enumerate(chains, 1)}
    rows = {f"{at} {start} {end - start}": chain for at, ((start, end), chain) in enumerate(owner.items(), 1)}
    return {
        "Chains/{}.txt": "".join(f"{row} {number[chain]}\n" for row, chain in rows.items() if chain in number),
        "Mentions/{}.txt": "".join(f"{row}\n" for row in rows),
    } | ({"Texts/{}.txt": document.text} if markup.has_text else {})
