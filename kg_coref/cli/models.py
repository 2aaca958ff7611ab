"""Commands that train and export a model. They need the `train` extra."""

from pathlib import Path
from typing import Annotated

import typer

from kg_coref import Document, InputError, read
from kg_coref.cli import options
from kg_coref.cli.output import fail_if, tell
from kg_coref.errors import needing


def train(
    paths: options.Corpora,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write, for --model.")],
    start: Annotated[
        str | None,
        typer.Option(
            metavar="DIR|NAME",
            help="A model, or an XLM-R encoder in a folder or on Hugging Face. [default: the shipped model]",
        ),
    ] = None,
    layers: Annotated[int, typer.Option(min=1, metavar="N", help="To keep of a new encoder.")] = 8,
    steps: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="[default: 300 on a CPU, 2,000 on a GPU]")
    ] = None,
    rate: Annotated[
        float | None, typer.Option(min=0, metavar="RATE", help="The encoder's. [default: 3e-5; 1.2e-4 if it is new]")
    ] = None,
    convention: options.Convention = None,
    language: options.Language = None,
    device: Annotated[options.Devices | None, typer.Option(help="[default: cuda if there is a GPU]")] = None,
) -> None:
    """Fine-tune the model on your corpora. After an interruption, the same command goes on."""
    with needing("train"):
        from kg_coref.training.course import Course, run_course
    from kg_coref.api.corpora import read_corpus

    found = list(read_corpus(paths, language=language))
    fail_if([error for error in found if isinstance(error, InputError)])
    documents = [document for document in found if isinstance(document, Document)]
    run_course(documents, output, Course(start, layers, steps, rate, convention), device, tell)
    tell(f"done; use it with --model {output}")


def export_model(
    target: Annotated[Path, typer.Argument(help="The folder to write, for --model.")],
    source: Annotated[
        Path | None, typer.Option("--from", metavar="DIR", help="A checkpoint or a model. [default: the shipped model]")
    ] = None,
    calibrate: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="A few articles a language, for int8; may be repeated.")
    ] = None,
    in_float: Annotated[bool, typer.Option("--float", help="In float32, for --device cuda.")] = False,
) -> None:
    """Export a network to ONNX."""
    with needing("train"):
        from kg_coref.training.export import export
    from kg_coref.analysis.runtime import SHIPPED_MODEL

    documents = list(read(calibrate or ()))
    fail_if([error for error in documents if not isinstance(error, Document)])
    texts = [document.text for document in documents if isinstance(document, Document)]
    export(source or SHIPPED_MODEL, target, texts, in_float=in_float)
