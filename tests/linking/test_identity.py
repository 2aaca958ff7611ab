import random

import pytest

from kg_coref import KnowledgeGraph, UsageError, read
from kg_coref.linking.profiles import Profile
from kg_coref.linking.stories import Witness, with_echo
from tests.support import ROOT, article, entity_of, individual, quads, resolved

JAN = article("jan", "Poseł Jan Kowal odwiedził wczoraj szkołę.", "pl")
JOZEF = article("jozef", "Poseł Józef Kowal otworzył wczoraj most.", "pl")
INITIAL = article("initial", "Wczoraj J. Kowal podpisał umowę.", "pl")


def who(graph, documents):
    """`documents` are (language, text with one mention in brackets)."""
    texts = [text.replace("[", "").replace("]", "") for _, text in documents]
    assert not graph.ingest(article(str(at), text, documents[at][0]) for at, text in enumerate(texts)).errors
    return [individual(graph, str(at), text.split("[")[1].split("]")[0]) for at, (_, text) in enumerate(documents)]


@pytest.mark.parametrize(
    "documents",
    [
        [
            ("lt", "Vakar [Donaldas Trumpas] pasirašė įsaką."),
            ("ru", "Журналисты спросили [Дональда Трампа] о налогах."),
            ("en", "Yesterday [Donald Trump] signed an order."),
        ],
        [
            ("en", "The engineer [Michael Brenton] designed the bridge."),
            ("lt", "Apdovanojimas įteiktas inžinieriui [Michaelui Brentonui]."),
            ("ru", "Награду вручили инженеру [Майклу Брентону]."),
        ],
        [
            ("lt", "Susitikimas vyko [Vokietijoje]."),
            ("es", "La reunión fue en [Alemania]."),
            ("pl", "Mieszka w [Niemczech]."),
        ],
        [("en", "The singer [Maxine Waters] smiled."), ("ru", "Вчера [Максин Уотерс] выступила на сцене.")],
        [("lt", "Sprendimą priėmė [ES]."), ("en", "The [European Union] has decided.")],
    ],
)
def test_one_individual_across_languages_and_forms(graph, documents):
    assert len(set(who(graph, documents))) == 1


@pytest.mark.parametrize(
    "documents",
    [
        [("en", "The footballer [Adam Brenton] scored twice."), ("en", "The bishop [Adam Brenton] said a mass.")],
        [("en", "Police questioned [Brenton] on Monday."), ("en", "The prize went to [Brenton], the jury said.")],
        [("lt", "Vakar [ministerija] paskelbė ataskaitą."), ("lt", "Šiandien [ministerija] atmetė skundą.")],
        [("ru", "Вчера [Иван Соловцов] открыл выставку."), ("ru", "Вчера [Ирина Соловцова] открыла выставку.")],
    ],
)
def test_namesakes_and_vague_names_stay_apart(graph, documents):
    assert len(set(who(graph, documents))) == 2


def test_a_namesake_of_a_leader_gets_no_wikidata_item(graph):
    leader, other = who(
        graph, [("en", "Yesterday [Gordon Brown] spoke."), ("en", "The footballer [Gordon Brown] scored.")]
    )
    assert [graph.entities.show(iri)["wikidata"] for iri in (leader, other)] == ["Q10648", None]


def test_a_name_that_only_sounds_like_a_leaders_is_not_his():
    assert entity_of(resolved("Yesterday Jack Ross praised the team.", "en", "2018-10-01"), "Ross")["wikidata"] is None


def test_a_similar_name_does_not_part_two_equal_ones(graph):
    texts = [
        (code, text % name)
        for name in ("Jon Rahm", "John Rahm")
        for code, text in (("en", "Yesterday [%s] won."), ("es", "Ayer ganó [%s]."))
    ]
    found = who(graph, [*texts, ("ru", "Вчера победил [Джон Рам].")])
    assert (found[0], found[2]) == (found[1], found[3])


def test_initials_join_one_person_and_never_bridge_two(graph):
    graph.ingest([JAN, INITIAL])
    assert individual(graph, "initial", "J. Kowal") == individual(graph, "jan", "Jan Kowal")
    graph.ingest([JOZEF])
    assert (
        len({individual(graph, *m) for m in (("initial", "J. Kowal"), ("jan", "Jan Kowal"), ("jozef", "Józef Kowal"))})
        == 3
    )


@pytest.mark.parametrize("seed", range(3))
def test_order_batching_and_removed_documents_leave_no_trace(examples, graph, seed):
    chance = random.Random(seed)
    extras = [JAN, JOZEF, INITIAL, article("extra", "Mantas Girdenis, a Norvind analyst, visited Oslo.", "en")]
    documents = [*read(ROOT / "examples"), *extras]
    chance.shuffle(documents)
    graph.ingest([article("lt-residents", "Rasa Petrauskaitė lankėsi Kaune.")])  # to be replaced
    while documents:
        size = chance.randint(1, 5)
        graph.ingest(documents[:size])
        del documents[:size]
    assert not graph.remove([document.id for document in extras])
    assert quads(graph) == quads(examples)
    assert graph.search("kowal") == graph.search("petrausk") == []


def test_relink_changes_nothing_by_itself(examples, copy):
    copy.relink()
    assert quads(copy) == quads(examples)


def test_relink_applies_changed_rules_of_likeness(examples, graph, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("kg_coref.graph.individuals.index_keys", lambda _: frozenset())
        graph.ingest(read(ROOT / "examples"))
    assert quads(graph) != quads(examples)
    graph.relink()
    assert quads(graph) == quads(examples)


def test_a_published_iri_keeps_resolving(graph):
    graph.ingest([INITIAL])
    published = individual(graph, "initial", "J. Kowal")
    graph.ingest([JAN])
    assert graph.entities.show(published)["iri"] == individual(graph, "jan", "Jan Kowal") != published


def test_each_merge_has_its_basis(examples):
    forms = examples.entities.show("Mantas Girdenis")["forms"]
    assert {form["language"]: form["basis"] for form in forms}["ru"] == "transliteration"


def reingest(graph, documents):
    graph.remove([document.id for document in documents])
    graph.ingest(documents[::-1])
    graph.relink()


def test_a_merge_survives_reingesting(graph):
    graph.ingest([JAN, JOZEF])
    old = individual(graph, "jozef", "Józef Kowal")
    kept = graph.entities.merge(["Jan Kowal", "Józef Kowal"])
    assert graph.entities.show(old)["iri"] == kept
    reingest(graph, [JAN, JOZEF])
    assert individual(graph, "jan", "Jan Kowal") == individual(graph, "jozef", "Józef Kowal") == kept
    assert {form["basis"] for form in graph.entities.show(kept)["forms"]} == {"correction"}


def test_a_split_survives_reingesting(graph):
    twin = article("twin", "Poseł Jan Kowal otworzył wczoraj most.", "pl")
    graph.ingest([JAN, twin])
    kept = individual(graph, "jan", "Jan Kowal")
    new = graph.entities.split(kept, ["twin"])
    reingest(graph, [JAN, twin])
    assert [individual(graph, name, "Jan Kowal") for name in ("jan", "twin")] == [kept, new]
    assert not graph.check().violations


def test_two_wikidata_items_are_not_merged(copy):
    with pytest.raises(UsageError, match="two Wikidata items"):
        copy.entities.merge(["Lietuva", "Vilnius"])


def test_a_store_keeps_its_base(graph):
    KnowledgeGraph(graph.storage.folder, "https://news.example/kg/").ingest([JAN])
    assert individual(graph, "jan", "Jan Kowal").startswith("https://news.example/kg/entity/jan-kowal-")


STORY = " The vote in the Senate of the United States was delayed, Reuters reported from Washington."
REPORT = article("report", "Senator Jeff Brenton asked for an inquiry." + STORY, "en", "2018-09-29")
TICKER = article("ticker", "Mr Brenton was criticised on Friday." + STORY, "en", "2018-09-29")
RIVAL = article("rival", "Senator Oliver Brenton asked for calm." + STORY, "en", "2018-09-29")


@pytest.mark.parametrize("order", [1, -1])
def test_a_bare_surname_is_the_one_full_name_in_that_days_story(graph, order):
    def joined(ticker="ticker"):
        return individual(graph, ticker, "Brenton") == individual(graph, "report", "Jeff Brenton")

    graph.ingest([TICKER, REPORT, article("later", TICKER.text, "en", "2018-10-29")][::order])
    before = quads(graph)
    assert (joined(), joined("later")) == (True, False)
    assert "same story" in {form["basis"] for form in graph.entities.show("Jeff Brenton")["forms"]}
    graph.ingest([RIVAL])
    assert not joined()
    graph.remove(["rival"])
    assert quads(graph) == before


def test_a_crowded_surname_gives_no_echo_whichever_came_first(graph, monkeypatch):
    monkeypatch.setattr("kg_coref.graph.stories._CROWD", 2)
    graph.ingest([TICKER, REPORT, article("again", REPORT.text, "en", "2018-09-29")])
    assert individual(graph, "ticker", "Brenton") != individual(graph, "report", "Jeff Brenton")
    graph.remove(["again"])
    assert individual(graph, "ticker", "Brenton") == individual(graph, "report", "Jeff Brenton")


RUSSIAN_STORY = " Голосование в Сенате США было отложено, сообщает Reuters из Вашингтона."


@pytest.mark.parametrize(
    ("original", "transcribed", "is_same"),
    [
        ("Bill Brenton", "Уильям Брентон", True),
        ("Bill Brenton", "Роберт Брентон", False),
        ("Oriol Desclaig", "Ориол Десклач", True),
    ],
)
def test_a_translators_form_of_a_name(graph, original, transcribed, is_same):
    russian = article("ru", f"Сенатор {transcribed} потребовал расследования." + RUSSIAN_STORY, "ru", "2018-09-29")
    graph.ingest([article("en", f"Senator {original} asked for an inquiry." + STORY, "en", "2018-09-29"), russian])
    assert (individual(graph, "en", original) == individual(graph, "ru", transcribed)) == is_same


@pytest.mark.parametrize(
    ("name", "echo"), [("Орегон Джефф Брентон", ("en", "Jeff Brenton")), ("Пол Джефф Брентон", ())]
)
def test_a_place_that_was_taken_into_a_name_is_passed_over(name, echo):
    own, other = (
        Witness(language, "2018-09-29", Profile("Person", language, text), ("a", "b", "c"), False)
        for language, text in (("ru", name), ("en", "Jeff Brenton"))
    )
    assert with_echo(own, [other]).echo == echo
