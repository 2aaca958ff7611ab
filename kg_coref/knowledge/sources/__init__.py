"""Where facts about public persons come from: sheets, Wikidata and DBpedia."""
