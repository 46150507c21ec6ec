"""From what a person types to what a word is said to be."""

from sqlalchemy import Connection

from wsddb.db import own_senses, senses
from wsddb.db.decisions import NAME, NONE, Label
from wsddb.db.schema import LONGEST_SPAN
from wsddb.db.senses import SenseFacts, lemma_spelling
from wsddb.documents import PARTS_OF_SPEECH
from wsddb.errors import InputError
from wsddb.methods.models import Models
from wsddb.text.spelling import lemma_form

_LONGEST_GLOSS = 2000


class Labeller:
    """Asks the database about each name once."""

    def __init__(self, models: Models, connection: Connection) -> None:
        self._models, self._connection = models, connection
        self._synsets: dict[str, tuple[int | None, list[SenseFacts]]] = {}

    def label(self, typed: str, text: str) -> Label:
        """`typed` is "name", "none", or any sense's name, key or offset."""
        if (reason := typed.strip().lower()) in {NAME, NONE}:
            return Label(lemma_form(text), "n", None, reason)
        sense = self.sense(typed, text)
        return Label(sense.lemma, sense.pos, sense.id, None)

    def sense(self, typed: str, text: str = "") -> SenseFacts:
        """A synset is known by its first word, so the text's own word in it is what is meant."""
        if typed not in self._synsets:
            named = senses.resolve(self._connection, typed)
            self._synsets[typed] = (
                named.sense,
                senses.senses_of_synsets(self._connection, [named.synset]),
            )
        chosen, members = self._synsets[typed]
        lemmas = self.lemmas(text) if len(members) > 1 and text else set()
        return min(members, key=lambda each: (each.lemma not in lemmas, each.id != chosen))

    def lemmas(self, text: str) -> set[str]:
        """All that the text could be a form of."""
        spelled, lexicon = lemma_form(text), self._models.lexicon
        readings = self._models.morphology.base_forms(spelled)
        return {
            spelled,
            spelled.removesuffix("s"),
            *(lexicon.lemma(each.entry) for each in readings),
        }


def define_sense(
    models: Models,
    connection: Connection,
    words: list[str],
    gloss: str,
    kind_of: str,
    pos: str | None,
) -> int:
    """The synset's id. Defined twice, it is stored once."""
    words = list(
        {lemma_spelling(each): " ".join(each.split()) for each in words if each.strip()}.values()
    )
    gloss = " ".join(gloss.split())
    if not 0 < len(words) <= own_senses.MOST_WORDS or not 0 < len(gloss) <= _LONGEST_GLOSS:
        raise InputError(
            f"A sense needs 1 to {own_senses.MOST_WORDS} words, and a gloss of 1 to "
            f"{_LONGEST_GLOSS:,} characters."
        )
    for word in words:
        if "%" in word or len(word) > LONGEST_SPAN or not word.isprintable():
            raise InputError(
                f"'{word[:40]}' is too long for a word, or has a character that none has."
            )
    if pos not in {None, *PARTS_OF_SPEECH}:
        raise InputError(f"'{pos}' is no part of speech. Choose n, v, a or r.")
    hypernym = Labeller(models, connection).sense(kind_of)
    if pos not in {None, hypernym.pos}:
        raise InputError(
            f"A sense has the part of speech of what it is a kind of, "
            f"and {hypernym.name}'s is not '{pos}'."
        )
    first = senses.senses_of_synsets(connection, [hypernym.synset_id])[0]
    wanted = own_senses.Definition(list(map(lemma_spelling, words)), hypernym.pos, gloss, first.key)
    same = (id for id, each in own_senses.definitions(connection).items() if each == wanted)
    return next(same, None) or own_senses.add_synset(
        connection, words, hypernym.pos, gloss, hypernym
    )
