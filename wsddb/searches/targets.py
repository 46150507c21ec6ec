"""What a word, a sense's name, a pattern or a field stands for in a search."""

import re
from collections.abc import Iterable
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from wsddb.db import searches, senses
from wsddb.db.decisions import NAME, NONE
from wsddb.db.scope import Selection
from wsddb.db.searches import Item, Wanted
from wsddb.db.senses import SenseFacts, lemma_spelling
from wsddb.db.store import Store
from wsddb.errors import InputError
from wsddb.progress import Progress
from wsddb.searches import fields

Names = str | Iterable[str]

ANY = "any"
_SUPERSENSE = re.compile(r"(noun|verb|adj|adv)\.[A-Za-z]+")
_QUALIFIED = re.compile(rf"(.+)\.([nvar]|{NAME}|{NONE}|{ANY})")
_WILDCARD = re.compile(r"[*?]")
_LONGEST = 300  # characters; SQLite refuses a very long pattern


class Target(NamedTuple):
    name: str
    wanted: Wanted
    is_word: bool = False  # and not a choice among senses


class Described(NamedTuple):
    sense: str
    sense_key: str | None = None
    synset: str | None = None
    gloss: str | None = None


def described(selection: Selection, items: Iterable[Item]) -> dict[Item, Described]:
    listed = set(items)
    facts = senses.facts_by_id(selection.connection, (e for e in listed if isinstance(e, int)))
    found: dict[Item, Described] = {e: Described(e) for e in listed if isinstance(e, str)}
    return found | {id: Described(e.name, e.key, e.synset, e.gloss) for id, e in facts.items()}


def united(targets: Iterable[Target]) -> Target:
    listed = list(targets)
    if not listed:
        raise InputError("Name a word or a sense to search for.")
    name = " + ".join(each.name for each in listed)
    return Target(name, reduce(or_, (e.wanted for e in listed)), all(e.is_word for e in listed))


class Resolver:
    def __init__(self, store: Store, selection: Selection, progress: Progress) -> None:
        self._store, self._selection, self._progress = store, selection, progress
        self._connection = selection.connection

    def targets(self, names: Names, synonyms: bool = False, kinds: bool = False) -> list[Target]:
        listed = dict.fromkeys([names] if isinstance(names, str) else names)
        return [self._target(name.strip(), synonyms, kinds) for name in listed]

    def entries(self, word: str) -> list[SenseFacts]:
        """What a dictionary would show for a word, or for a sense's name, key or offset."""
        if not senses.names_a_sense(_checked(word)):
            found = senses.senses_of_lemmas(self._connection, [lemma_spelling(word)])
            if found := found or self._of_forms(word):
                return found
            raise InputError(f"WordNet has no word '{word}'. Check the spelling.")
        named = senses.resolve(self._connection, word)
        members = senses.senses_of_synsets(self._connection, [named.synset])
        return [each for each in members if named.sense in {None, each.id}]

    def _target(self, name: str, synonyms: bool, kinds: bool) -> Target:
        connection, written = self._connection, _spelled(_checked(name))
        if written.startswith(fields.PREFIX):
            return Target(name, Wanted(fields.senses_in(connection, name)))
        if _SUPERSENSE.fullmatch(name):
            if members := searches.senses_of_supersense(connection, name):
                return Target(name, Wanted(members))
            if not _QUALIFIED.fullmatch(name):
                raise InputError(
                    f"WordNet has no supersense '{name}'. They are named as in noun.animal."
                )
        if synonyms or kinds:
            below = senses.kinds_of if kinds else senses.synonyms_of
            return Target(name, Wanted(frozenset(connection.scalars(below(self._synset(name))))))
        if senses.names_a_sense(name):
            return Target(name, self._sense(name))
        if qualified := _QUALIFIED.fullmatch(written):
            return Target(name, self._fitting(*qualified.groups()), is_word=True)
        wanted = self._fitting(written, ANY) if _WILDCARD.search(name) else self._word(name)
        return Target(name, wanted, is_word=True)

    def _synset(self, name: str) -> int:
        found = self.entries(name)
        if len({each.synset_id for each in found}) > 1:
            raise InputError(
                f"'{name}' has {len(found)} senses. Name one, such as {found[0].name} "
                f"({found[0].gloss}).",
                f"To see them all, run: wsddb lookup {found[0].lemma}",
            )
        return found[0].synset_id

    def _sense(self, name: str) -> Wanted:
        named = senses.resolve(self._connection, name)
        members = senses.senses_of_synsets(self._connection, [named.synset])
        others = [each.lemma for each in members if named.sense not in {None, each.id}]
        # Listings name a synset after its first word, which need not be the one in the text.
        if members[0].synset == name and others:
            self._progress.note(
                f"Only the word itself is counted, and not its synonyms: {', '.join(others)}."
            )
        return Wanted(frozenset(each.id for each in members if named.sense in {None, each.id}))

    def _fitting(self, pattern: str, qualifier: str) -> Wanted:
        if qualifier not in {NAME, NONE, ANY}:
            return Wanted(searches.senses_fitting(self._connection, pattern, qualifier))
        lemmas = (
            searches.stored_lemmas(self._selection, [pattern])
            if _WILDCARD.search(pattern)
            else frozenset([pattern])
        )
        if qualifier == ANY:
            return Wanted(searches.senses_fitting(self._connection, pattern, None), lemmas, lemmas)
        return Wanted(names=lemmas) if qualifier == NAME else Wanted(others=lemmas)

    def _word(self, word: str) -> Wanted:
        """Its senses; and if it may be a name, its uses without one, also in "Mr. Knightley"."""
        lemma = _spelled(word)
        found = senses.senses_of_lemmas(self._connection, [lemma])
        has_sense = searches.lemma_occurs(self._selection, lemma, with_sense=True)
        here = has_sense or searches.lemma_occurs(self._selection, lemma)
        # "men" and "found" are lemmas too, but count as such only if they occur.
        stored = here or searches.lemma_occurs(self._corpora, lemma)
        if not stored:
            found = self._of_forms(word) or found
        ids = frozenset(each.id for each in found)
        proper = stored and searches.only_capitalised(self._connection, lemma)
        if found and word == word.lower() and not proper:
            if here and not has_sense:
                self._progress.note(
                    f"'{word}' occurs here only without a sense. To see that, ask for {lemma}.{ANY}"
                )
            return Wanted(ids)
        parts = [f"{lemma}_*", f"*_{lemma}", f"*_{lemma}_*"]
        names = searches.stored_lemmas(self._selection, parts)
        if not (found or stored or names or searches.stored_lemmas(self._corpora, parts)):
            raise InputError(f"Neither WordNet nor these texts have '{word}'. Check the spelling.")
        return Wanted(ids, names | {lemma}, frozenset([lemma]))

    @cached_property
    def _corpora(self) -> Selection:
        """Neither a filter nor another corpus may change what a word is taken to mean."""
        return self._selection.whole_corpora()

    def _of_forms(self, word: str) -> list[SenseFacts]:
        """The senses of the lemmas that the word is a form of."""
        from wsddb.methods.models import Models  # NumPy, which most searches can do without
        from wsddb.text.spelling import lemma_form

        morphology = Models.current(self._store).morphology
        entries = {each.entry for each in morphology.base_forms(lemma_form(word))}
        first = morphology.lexicon.first_sense
        ids = [id for entry in entries for id in range(*first[entry : entry + 2])]
        return list(senses.facts_by_id(self._connection, ids).values())


def _spelled(word: str) -> str:
    """As stored lemmas are: "Zoë" is "zoe"."""
    if word.isascii():
        return lemma_spelling(word)
    from wsddb.text.spelling import lemma_form

    return lemma_form(word)


def _checked(name: str) -> str:
    if not (name.strip() and len(name) <= _LONGEST and " ".join(name.split()).isprintable()):
        raise InputError(f"Name a word or a sense, in up to {_LONGEST} printable characters.")
    return name
