"""Search for entities and passages, as JSON or as a page."""

import datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, BeforeValidator, Field

from kg_coref import Filters
from kg_coref.api.entities import find_individual
from kg_coref.graph.summaries import describe_individual
from kg_coref.languages import LANGUAGES, load_language
from kg_coref.search.finder import find_entities, find_passages
from kg_coref.search.passages import with_text
from kg_coref.server.negotiation import HTML, choose_type
from kg_coref.server.site import CurrentSite, Site

router = APIRouter()
Blank = BeforeValidator(lambda value: value or None)  # an empty field of a form


class Search(BaseModel):
    q: str = Field("", max_length=300, description="Beginnings of words, in any case, script or inflection.")
    type: Annotated[Literal["Person", "Organization", "Location"] | None, Blank] = None
    since: Annotated[datetime.date | None, Blank] = None
    until: Annotated[datetime.date | None, Blank] = None
    language: Annotated[str | None, Blank] = None
    outlet: Annotated[str | None, Blank] = None
    entity: Annotated[str | None, Blank] = Field(
        None, description="Only passages that mention this individual: an IRI or a name."
    )
    speaker: Annotated[str | None, Blank] = Field(None, description="Only what this individual said.")
    passages: bool = Field(True, description="False leaves passages out, for suggestions as one types.")
    limit: int = Field(20, ge=1, le=200)


class Entity(BaseModel):
    iri: str
    name: str
    type: str
    wikidata: str | None
    documents: int
    exact: bool


class Speaker(BaseModel):
    iri: str
    name: str


class Passage(BaseModel):
    document: str
    title: str
    date: str | None
    language: str
    outlet: str | None
    start: int
    end: int
    text: str
    saying: str | None
    speaker: Speaker | None
    direct: bool


class Results(BaseModel):
    entities: list[Entity]
    passages: list[Passage]


def _search(site: Site, search: Search) -> dict[str, Any]:
    snapshot, filters = (
        site.snapshot(),
        Filters(search.type, search.since, search.until, search.language, search.outlet),
    )
    people = {
        key: find_individual(snapshot.store, site.iris, name)
        for key in ("entity", "speaker")
        if (name := getattr(search, key))
    }
    iris = {key: node.value for key, node in people.items()}
    with site.index() as database:
        entities = [] if people else find_entities(database, search.q, filters, search.limit)
        words = search.q if search.passages else ""
        passages = find_passages(
            database, words, filters, search.limit, excerpts_only=site.settings.excerpts_only, **iris
        )
    about = {key: describe_individual(snapshot.store, site.iris, node) for key, node in people.items()}
    return {"entities": entities, "passages": with_text(snapshot.store, passages), "about": about}


@router.get("/", include_in_schema=False)
def home(site: CurrentSite, search: Annotated[Search, Query()]) -> Response:
    languages = {code: load_language(code).name for code in LANGUAGES}
    return site.page("search", search=search, languages=languages, **_search(site, search))


@router.get("/search", response_model=Results, summary="Find entities and passages")
def search(request: Request, response: Response, site: CurrentSite, search: Annotated[Search, Query()]) -> Any:
    if choose_type(request.headers.get("accept"), ["application/json", HTML]) == HTML:
        return home(site, search)
    response.headers["Vary"] = "Accept"
    return _search(site, search)
