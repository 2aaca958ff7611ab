"""An annotation for the eye: each chain in its own colour, and numbered for where there is no colour."""

from rich.console import Console
from rich.text import Text

from kg_coref.cli.output import printable
from kg_coref.document import ABSTRACT, Annotation

_COLOURS = (
    "cyan",
    "magenta",
    "green",
    "yellow",
    "blue",
    "red",
    "bright_cyan",
    "bright_magenta",
    "bright_green",
    "bright_blue",
)


def print_chains(annotation: Annotation) -> None:
    resolution = annotation.resolution
    document, console = resolution.document, Console(soft_wrap=True)
    chains = [chain for chain in resolution.chains if len(chain.mentions) > 1 or chain.type != ABSTRACT]
    numbers = {mention: number for number, chain in enumerate(chains, 1) for mention in chain.mentions}
    links = {link.referent: link for link in resolution.links if not link.joins_nothing}
    source, text, position = printable(document.text), Text(), 0
    for at, mention in enumerate(resolution.mentions):
        if at in numbers and mention.start >= position:
            text.append(source[position : mention.start])
            text.append(f"[{source[mention.start : mention.end]}]{numbers[at]}", _COLOURS[numbers[at] % len(_COLOURS)])
            position = mention.end
    console.print(
        Text(
            printable(" · ".join(str(part) for part in (document.id, document.language, document.date) if part)), "bold"
        )
    )
    console.print(text.append(source[position:].rstrip()), end="\n\n")
    for number, chain in enumerate(chains, 1):
        mentions = (
            resolution.text_of(m) + (f" ({links[m].code}, {links[m].by})" if m in links else "") for m in chain.mentions
        )
        line = Text(f"{number:>3} {printable(chain.label)}", _COLOURS[number % len(_COLOURS)])
        console.print(
            line.append(
                printable(f"  {' '.join(filter(None, (chain.type, chain.wikidata)))}: {', '.join(mentions)}"), "default"
            )
        )
    console.print()
