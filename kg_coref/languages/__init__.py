"""What the rules know of each language. A language is a folder of data; docs/languages.md describes the files."""

from kg_coref.languages.language import LANGUAGES, Language, load_language, setting

__all__ = ["LANGUAGES", "Language", "load_language", "setting"]
