"""Results go to stdout; messages and progress to stderr."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import typer

T = TypeVar("T")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: object) -> str:
    """An article's text must not drive the terminal."""
    return _CONTROL.sub(" ", str(text))


def tell(message: object) -> None:
    print(printable(message), file=sys.stderr)


def warn(message: object) -> None:
    tell(f"kg-coref: {message}")


def fail_if(errors: Sequence[object]) -> None:
    for error in errors:
        warn(error)
    if errors:
        raise typer.Exit(1)


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    listed = list(rows)
    table = Table(
        title=title and Text(printable(title)),
        box=box.SIMPLE_HEAD,
        title_justify="left",
        show_edge=False,
        pad_edge=False,
    )
    for at, heading in enumerate(headings):
        is_numeric = bool(listed) and all(re.fullmatch(r"([+−-]?[\d,.]+%?|–)?", str(row[at])) for row in listed)
        table.add_column(Text(heading), justify="right" if is_numeric else "left", overflow="fold")
    for row in listed:
        table.add_row(*(Text("" if cell is None else printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)


@contextmanager
def progress(label: str, total: Callable[[], int | None] = lambda: None) -> Iterator[Callable[[int], None]]:
    """Yields a function that takes the number done. The bar shows only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task(label, total=total())
        yield lambda done: bar.update(task, completed=done)


def counted(label: str, items: Iterable[T], total: int) -> Iterator[T]:
    with progress(label, lambda: total) as show:
        for done, item in enumerate(items, 1):
            show(done)
            yield item
