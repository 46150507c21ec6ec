"""Lines ranked as a dictionary would want them: confident, whole, short and self-contained."""

import re
from collections.abc import Mapping

from wsddb.db.words import Sentence, WordRow

_SHORTEST, _LONGEST = 8, 20  # words in a sentence of the best length
_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_WHOLE = re.compile(r"[A-Z].*[^.][.?!]", re.DOTALL)
_CLUTTER = re.compile(r"[\d\"“”()\[\]{}<>*_|@#/\\;:]|--|—")
# Words that lean on an earlier sentence: anywhere, and only as the first.
_POINTING = frozenset("he she they him her them his their this these those such".split())
_JOINING = frozenset("and but or nor so yet for then thus also however it that which".split())


def ranked(rows: list[WordRow], sentences: Mapping[tuple[int, int], Sentence]) -> list[WordRow]:
    """Best first. A sentence that has been shown once goes to the end."""
    texts = [
        " ".join(sentences.get((row.result_id, row.sentence), (0, ""))[1].split()) for row in rows
    ]
    scores = [_score(row, text) for row, text in zip(rows, texts, strict=True)]
    order = sorted(range(len(rows)), key=lambda n: -scores[n])
    first = {texts[n]: n for n in reversed(order)}
    return [rows[n] for n in sorted(order, key=lambda n: first[texts[n]] != n)]


def _score(row: WordRow, sentence: str) -> float:
    words = _WORD.findall(sentence) or [""]
    lower = [word.lower() for word in words]
    names = sum(word[:1].isupper() and word not in {"I", row.text} for word in words[1:])
    return (
        (0.5 if row.confidence is None else row.confidence)
        * (1 if _WHOLE.fullmatch(sentence) else 0.3)
        * min(len(words) / _SHORTEST, 1, _LONGEST / len(words)) ** 2
        * (0.5 if lower[0] in _JOINING else 1)
        * 0.8 ** (sum(word in _POINTING for word in lower) + len(_CLUTTER.findall(sentence)))
        * 0.9**names
    )
