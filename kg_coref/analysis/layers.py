"""The layers that the network predicts, and how their values are numbered."""

from kg_coref.document import FEATURES
from kg_coref.languages.wording import shared_length

INSIDE_TOKEN, TOKEN_START, SENTENCE_START = range(3)
ARGMAX_LAYERS = ("boundary", "upos", *FEATURES)
NAME_TYPES = ("PER", "ORG", "LOC", "PRODUCT", "DATE", "MONEY", "MISC")  # tag 0 is outside, 2t+1 begins, 2t+2 continues
MAX_MENTION_WORDS = 60
LEMMA_CHOICES = 16
MASKED = -1e4

Classes = dict[str, dict[str, int]]


def lemma_rule(form: str, lemma: str) -> str:
    """`ending>replacement` on the lower-case form."""
    form, lemma = form.lower(), lemma.lower()
    shared = shared_length(form, lemma)
    return f"{form[shared:]}>{lemma[shared:]}"


def plain_relation(relation: str) -> str:
    """Without a subtype, but for the two that the rules use."""
    return relation if relation in ("nsubj:pass", "acl:relcl") else relation.split(":")[0]


def features_of(feats: str) -> dict[str, str]:
    return dict(pair.split("=", 1) for pair in feats.split("|") if "=" in pair)
