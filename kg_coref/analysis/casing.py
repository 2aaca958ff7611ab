"""Text in capitals, cased as it would usually be, since the network has seen little of it."""

import json
from functools import lru_cache
from itertools import groupby

from tokenizers import Tokenizer

_FEWEST_WORDS, _FEWEST_LETTERS = 4, 20  # in capitals and in a row. Fewer are acronyms, or emphasis
_OPENERS = frozenset('.!?"')


@lru_cache(4)
def _piece_scores(tokenizer: Tokenizer) -> list[float]:
    return [score for _, score in json.loads(tokenizer.to_str())["model"]["vocab"]]


@lru_cache(50_000)
def _usual(tokenizer: Tokenizer, word: str) -> str:
    """The tokenizer is a unigram model, so it knows which spelling is likeliest."""

    def score(form: str) -> float:
        pieces = tokenizer.encode(f"▁{form}", add_special_tokens=False).ids
        return sum(_piece_scores(tokenizer)[piece] for piece in pieces)

    return max((word.lower(), word.capitalize(), word), key=score)


def recased(forms: list[str], tokenizer: Tokenizer) -> list[str]:
    found = list(forms)
    lettered = (at for at, form in enumerate(forms) if form.lower() != form.upper())
    for is_capitals, group in groupby(lettered, lambda at: forms[at].isupper()):
        run = list(group)
        words = [forms[at] for at in run if len(forms[at]) > 1]
        if is_capitals and len(words) >= _FEWEST_WORDS and sum(map(len, words)) >= _FEWEST_LETTERS:
            for at in run:
                usual = _usual(tokenizer, forms[at])
                is_initial = len(usual) == 1 and forms[at + 1 : at + 2] == ["."]
                is_first = at == 0 or forms[at - 1] in _OPENERS
                found[at] = usual.capitalize() if usual.islower() and (is_first or is_initial) else usual
    return found
