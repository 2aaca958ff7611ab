"""Commands for coreference corpora."""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from kg_coref import InputError, UsageError
from kg_coref.cli import options
from kg_coref.cli.output import counted, fail_if, print_json, print_table, tell, warn

_LOSSES = {
    "singletons": "mentions that are in no chain",
    "groups": "groups' members",
    "types": "links' types",
    "gaps": "dropped words, which are marked on their verbs",
    "discontinuous": "gaps within mentions",
}


def convert(
    paths: options.Corpora,
    to: Annotated[str, typer.Option("--to", "--format", metavar="FORMAT", help=f"{options.WRITTEN_FORMATS}.")],
    output: options.Output = None,
    source: Annotated[
        str | None, typer.Option("--from", metavar="FORMAT", help="[default: told from the content]")
    ] = None,
    language: options.Language = None,
) -> None:
    """Write a coreference corpus in another format."""
    from kg_coref.api.corpora import corpus_writer, read_corpus
    from kg_coref.formats.catalogue import losses

    errors, lost = list[InputError](), Counter[str]()
    documents = list(read_corpus(paths, source, language))
    errors += (error for error in documents if isinstance(error, InputError))
    fail_if(errors * (len(errors) == len(documents)))
    with corpus_writer(to, output or sys.stdout) as writer:
        for document in (document for document in documents if not isinstance(document, InputError)):
            try:
                writer.write(document)
                lost += losses(document, to)
            except InputError as error:
                errors.append(error)
    for kind, count in lost.items():
        warn(f"{to} cannot hold {_LOSSES[kind]}: {count}")
    tell(f"{writer.count} converted, {len(errors)} failed")
    fail_if(errors)


def _print_results(results: dict[str, Any]) -> None:
    rows = (
        (
            name,
            *(f"{100 * score[part]:.1f}" for part in ("recall", "precision", "f1")),
            "–".join(f"{100 * edge:.1f}" for edge in score["interval"] or ()),
        )
        for name, score in results.items()
        if isinstance(score, dict) and "f1" in score
    )
    print_table(("Metric", "Recall", "Precision", "F1", "95% interval"), rows, f"Documents: {results['documents']}")
    for name, heading in (("types", "Type"), ("rules", "Rule")):
        if table := results["tables"].get(name):
            print()
            outcomes = list(next(iter(table.values())))
            totals = {"all": {outcome: sum(row[outcome] for row in table.values()) for outcome in outcomes}}
            counts = ((key, *row.values(), sum(row.values()) - row["FP"]) for key, row in (table | totals).items())
            print_table((heading, *outcomes, "S*"), counts)
    if bands := results["tables"]["calibration"]:
        print()
        shares = ((f"{b['from']}–{b['to']}", b["links"], f"{b['confidence']:.0%}", f"{b['right']:.0%}") for b in bands)
        print_table(("Confidence", "Links", "Mean", "Right"), shares)


def _weights(outcomes: str, classes: str) -> dict[str, Any]:
    try:
        pairs = (pair.split("=") for pair in classes.split(",") if pair)
        return {
            "outcomes": tuple(map(float, outcomes.split(","))),
            "classes": {key: float(value) for key, value in pairs},
        }
    except ValueError as error:
        raise UsageError("weights are written as 1,0.75,0.5,0.25 for outcomes and as p=2,a=0 for classes") from error


def evaluate(
    key: Annotated[Path, typer.Argument(help="The right chains: a file, folder or archive.", readable=False)],
    response: Annotated[Path | None, typer.Argument(help="[default: what --resolver finds]", readable=False)] = None,
    singletons: Annotated[bool, typer.Option("--singletons", help="Score chains of one mention too.")] = False,
    match: Annotated[
        Literal["exact", "partial", "head"], typer.Option(help="When two mentions are the same.")
    ] = "exact",
    format: options.Format = "table",
    report: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the errors in context as HTML.")] = None,
    weights: Annotated[
        str, typer.Option(metavar="K,K,K,K", help="Of the outcomes TP, WT, WL and WTL.")
    ] = "1,0.75,0.5,0.25",
    class_weights: Annotated[str, typer.Option(metavar="p=W,…", help="Of the classes in the scheme's score.")] = "",
    defining: Annotated[Literal["name", "name,noun"], typer.Option(help="PARENT's defining mentions.")] = "name",
    resamples: Annotated[int, typer.Option(min=0, max=100_000, metavar="N", help="For the intervals.")] = 1000,
    resolver: options.ResolverName = "hybrid",
    parameters: options.ParametersFile = None,
    convention: options.Convention = None,
    keep_tokens: Annotated[
        bool, typer.Option("--keep-tokens", help="Resolve on the key's tokens and sentences.")
    ] = False,
    language: options.Language = None,
    jobs: options.Jobs = None,
    model: options.Model = None,
) -> None:
    """Score a response, or a resolver, against a key."""
    from kg_coref.api.corpora import compare, convention_of, labelled, read_corpus, respond
    from kg_coref.evaluation.report import html_report
    from kg_coref.evaluation.scoring import Settings
    from kg_coref.evaluation.thesis import Weights

    settings = Settings(
        match, singletons, Weights(**_weights(weights, class_weights)), tuple(defining.split(",")), resamples
    )
    errors, about = list[InputError](), dict[str, Any]()
    expected = labelled(read_corpus(key, language=language), errors)
    fail_if([] if expected else errors or [f"{key}: has no documents"])
    if not any(document.markup and document.markup.clusters for document in expected):
        fail_if([f"{key}: marks no entities, so there is nothing to score against"])
    if response:
        given = labelled(read_corpus(response, language=language), errors)
        fail_if([] if given else errors)
    else:
        chosen = options.resolver_of(resolver, parameters)
        about = chosen.record() | {"convention": (convention := convention or convention_of(expected, chosen, model))}
        found = respond(expected, chosen, convention, keep_tokens, jobs=jobs, model=model)
        given = labelled(counted("Resolving", found, len(expected)), errors)
    for document in given:
        for warning in document.markup.warnings if document.markup else ():
            warn(f"{document.origin}: {warning}")
    evaluation = compare(expected, given, settings, errors)
    fail_if([] if evaluation.documents else errors)
    results = evaluation.results() | about
    if report:
        report.write_text(html_report(evaluation, results), "utf-8")
    if format == "table" and about:
        print(*(f"{name}: {value}" for name, value in about.items()), sep="\n")
    (print_json if format == "json" else _print_results)(results)
    fail_if(errors)


def agreement(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Each annotator's corpus.", readable=False)],
    format: options.Format = "table",
) -> None:
    """Give the percent agreement between annotators."""
    from kg_coref.api import corpora

    errors: list[InputError] = []
    found = corpora.agreement([corpora.labelled(corpora.read_corpus(path), errors) for path in paths], errors)
    rows = [([str(paths[at]) for at in group], share) for group, share in found.items()]
    if format == "json":
        print_json([{"annotators": names, "agreement": share} for names, share in rows])
    else:
        print_table(("Annotators", "Agreement"), ((", ".join(names), f"{share:.1%}") for names, share in rows))
    fail_if(errors)


def wordnet(
    sources: Annotated[
        list[str],
        typer.Argument(metavar="SOURCE...", help="Local files, or names for the wn library such as omw-pt:1.4."),
    ],
    language: Annotated[str, typer.Option(parser=options.language_parser, metavar="CODE", help="Whose words to keep.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="To list under `bases` in a parameters file.")
    ],
) -> None:
    """Get a wordnet, or read local ones, and save it as one semantic base."""
    from kg_coref.api.papers import save_wordnet

    tell(f"{save_wordnet(sources, language, output)} nouns in {output}")


def fit_wsd(
    paths: options.Corpora,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="For `classifier` in a parameters file.")
    ],
    parameters: options.ParametersFile = None,
    convention: options.Convention = None,
    language: options.Language = None,
) -> None:
    """Fit the wsd resolver's Naive Bayes classifier to a corpus."""
    from kg_coref.api import corpora, papers

    errors, resolver = list[InputError](), options.resolver_of("wsd", parameters)
    documents = corpora.labelled(corpora.read_corpus(paths, language=language), errors)
    fail_if(errors)
    convention = convention or corpora.convention_of(documents, resolver, None)
    tell(f"fitted to {papers.fit_wsd(documents, output, convention, resolver.parameters)} pairs")
