import re

import pytest

from kg_coref import read, resolve_all, to_record
from tests.support import ROOT, entity_of, resolved


@pytest.mark.parametrize(
    ("language", "text", "label"),
    [
        ("lt", "Apdovanojimą įteikė [Vygantui Šlekaičiui].", "Vygantas Šlekaitis"),
        ("lt", "Senatoriai išklausė [Christine Blasey Ford].", "Christine Blasey Ford"),
        ("lt", "Kalbėjomės su [Gražvyda Tamulevičiene].", "Gražvyda Tamulevičienė"),
        ("lt", "Laukiama [Audriaus Petkevičiaus] atsakymo.", "Audrius Petkevičius"),
        ("lt", "Laukiama [Juozo Gedžio] atsakymo. Gedys kol kas tyli.", "Juozas Gedys"),
        ("lt", "Sprendimas priimtas [Panevėžyje].", "Panevėžys"),
        ("lt", "Šventė vyko [Raseiniuose].", "Raseiniai"),
        ("lt", "Skundas pateiktas [Valstybinei mokesčių inspekcijai].", "Valstybinė mokesčių inspekcija"),
        ("lt", "Byla perduota [Aukščiausiajam Teismui].", "Aukščiausiasis Teismas"),
        ("lt", "Jis gyveno [Didžiojoje Britanijoje].", "Didžioji Britanija"),
        ("ru", "Мы ждали ответа от [Павла Зуева].", "Павел Зуев"),
        ("ru", "Премию вручили [Ольге Вишневской].", "Ольга Вишневская"),
        ("ru", "Он встретился с [Ангелой Меркель].", "Ангела Меркель"),
        ("ru", "Дело передали в [Верховный суд Пенсильвании].", "Верховный суд Пенсильвании"),
        ("ru", "Решение принято [Центральной избирательной комиссией].", "Центральная избирательная комиссия"),
        ("pl", "Rozmawialiśmy z [Markiem Zawadzkim].", "Marek Zawadzki"),
        ("pl", "Nagrodę wręczono [Katarzynie Majewskiej].", "Katarzyna Majewska"),
        ("pl", "Spotkanie odbyło się w [Rzeszowie].", "Rzeszów"),
        ("ru", "Об этом говорят в [Министерстве здравоохранения].", "Министерство здравоохранения"),
        ("ru", "Засуха началась в [Забайкалье].", "Забайкалье"),
        ("pl", "Koncert odbył się w [Lesznie].", "Leszno"),
        ("pl", "Spędzili lato na [Pomorzu].", "Pomorze"),
        ("pl", "Pociąg jedzie do [Inowrocławia].", "Inowrocław"),
        ("pl", "Ustawa nie podoba się [Demokratom].", "Demokraci"),
        ("pl", "To stolica [Bizancjum].", "Bizancjum"),
        ("pl", "To decyzja [Sądu Najwyższego].", "Sąd Najwyższy"),
        ("pl", "Wrócili wczoraj z [Bydgoszczy].", "Bydgoszcz"),
        ("pl", "Wypadek zdarzył się w [Górach Skalistych].", "Góry Skaliste"),
        ("pl", "Czytał powieści [Tołstoja].", "Tołstoj"),
        ("ru", "Самолёт упал в [Микронезии].", "Микронезия"),
        ("lt", "Kalbėjo [Vytauto Didžiojo universiteto] rektorius.", "Vytauto Didžiojo universitetas"),
        ("lt", "Laukiama [Tomo Stumbrio] atsakymo.", "Tomas Stumbrys"),
    ],
)
def test_names_are_labelled_in_the_nominative(language, text, label):
    record = resolved(re.sub(r"[\[\]]", "", text), language)
    assert entity_of(record, re.search(r"\[(.*)\]", text)[1])["label"] == label


@pytest.mark.parametrize("resolver", ["hybrid", "model", "zitkus"])
def test_every_mention_but_the_dominant_has_a_code_a_rule_and_a_confidence(resolver):
    records = map(to_record, resolve_all(read(ROOT / "examples"), resolver=resolver))
    linked = [
        m for r in records for e in r["entities"] for m in e["mentions"] if [m["start"], m["end"]] != e["dominant"]
    ]
    assert len(linked) > 30
    assert all(re.fullmatch("[pgdea][a-z-][api][sg]", m["code"]) and 0 < m["confidence"] <= 1 for m in linked)
    rules = {"model": {"model"}, "zitkus": {"A1", "A2", "A3", "A4", "A5"}}.get(resolver)
    assert rules is None or {mention["by"] for mention in linked} <= rules
