"""Building a document's text from the tokens that a file gives."""

from collections.abc import Sequence

from wsddb.documents import FUNCTION_WORD, PROPER_NOUN, Annotation, Document, Token

UNIVERSAL_TAGS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r", "PROPN": PROPER_NOUN}

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_TYPESET = {**_BRACKETS, "``": "“", "''": "”", "`": "‘"}
_OPENS = frozenset("“‘([{$")
_CLOSES = frozenset([*".,;:?!%)]}”'", "n't", "'s", "'re", "'m", "'d", "'ll", "'ve"])


class TextBuilder:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0
        self._gap = ""
        self._sentences: list[int] = []
        self._tokens: list[Token] = []
        self._new_sentence = True

    def end_sentence(self, gap: str = " ") -> None:
        self._new_sentence = True
        if self._length:
            self._gap = gap

    def begin_sentence(self) -> None:
        """As `end_sentence`, but the end of a paragraph stays one."""
        self.end_sentence(self._gap or " ")

    def glue(self) -> None:
        """No space comes before the next token."""
        self._gap = ""

    def add(
        self,
        form: str,
        gap_after: str,
        lemma: str | None = None,
        pos: str = FUNCTION_WORD,
        id: str | None = None,
        keys: Sequence[str] = (),
    ) -> None:
        start = self._length + len(self._gap)
        if self._new_sentence:
            self._sentences.append(start)
        self._pieces += (self._gap, form)
        self._length, self._gap, self._new_sentence = start + len(form), gap_after, False
        self._tokens.append(Token(start, self._length, lemma, pos, id, keys))

    def typeset(
        self, form: str, lemma: str | None, pos: str, id: str | None, keys: Sequence[str] = ()
    ) -> None:
        """Add a treebank token, spaced as a person would type it."""
        form = _TYPESET.get(form, form).replace("_", " ")
        if form in _CLOSES and not self._new_sentence:
            self._gap = ""
        self.add(form, "" if form in _OPENS else " ", lemma, pos, id, keys)

    def document(self, name: str, conllu: str | None = None) -> Document:
        annotation = Annotation(self._sentences, self._tokens, conllu)
        return Document(name, "".join(self._pieces), annotation=annotation)
