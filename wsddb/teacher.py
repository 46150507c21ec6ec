"""The part of the Python API that corrects a corpus and teaches it."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from wsddb.db import corpora, own_senses, rules, senses
from wsddb.db.scope import Selection
from wsddb.errors import InputError
from wsddb.filters import Where
from wsddb.questions import EVERYTHING, Questions
from wsddb.records import Claim, Doubt, Lesson, Listing, OwnSense, Rule, Scope, Suspect
from wsddb.searches import lookup
from wsddb.searches.answers import Sense

if TYPE_CHECKING:
    from wsddb.methods.models import Models

_LINES, _DOUBTS, _SUSPECTS = 20, 100, 30  # unless a limit is given


class Teacher(Questions):
    _latest_models: Models | None = None

    @property
    def _models(self) -> Models:
        """Take them once for a whole job, since somebody may load newer ones at any time."""
        from wsddb.methods.models import Models

        self._latest_models = Models.current(self._store, self._latest_models)
        return self._latest_models

    def _corpus(self, name: str | None) -> str:
        return self._store.user if name is None else name

    def review(
        self,
        scope: Scope = EVERYTHING,
        *,
        word: str | None = None,
        limit: int | None = None,
        sample: int | None = None,
        seed: int = 0,
    ) -> Listing[Doubt]:
        """Lines to judge: the least confident, a `word`'s most varied, or a `sample` of it."""
        from wsddb.teaching import review

        if sample is not None and (word is None or limit is not None):
            raise InputError("A sample is of one word, and its size is its limit.")
        if min(limit or 1, 1 if sample is None else sample) < 1:
            raise InputError("A sheet has at least one line.")
        with self._store.reading() as connection:
            selection = Selection(connection, scope)
            if word is None:
                found = list(review.least_confident(selection, limit or _DOUBTS))
            elif sample is None:
                found = list(review.varied_lines(self._models, selection, word, limit or _LINES))
            else:
                found = list(review.random_lines(self._models, selection, word, sample, seed))
        return Listing(Doubt._fields, lambda: found)

    def review_words(
        self, scope: Scope = EVERYTHING, *, limit: int | None = None
    ) -> Listing[Suspect]:
        """The words that probably hold the most errors, with frequent names and unknown words."""
        from wsddb.teaching.suspects import suspects

        with self._store.reading() as connection:
            found = suspects(Selection(connection, scope), limit or _SUSPECTS)
        return Listing(Suspect._fields, lambda: found)

    def correct(
        self,
        document: str,
        word: str | int | tuple[int, int],
        sense: str,
        *,
        corpus: str | None = None,
        note: str | None = None,
    ) -> None:
        """Record what a word is. Give its offset, its start and end, or if it occurs once its text.

        `sense` is any sense's name, key or offset; a sense number; "ok", "name" or "none".
        """
        from wsddb.teaching.corrections import correct

        correct(self._models, Scope(corpus=corpus, document=document), word, sense, note)

    def correct_from(self, sheet: str | os.PathLike[str] | Iterable[Mapping[str, Any]]) -> int:
        """Store the corrections in an edited sheet, or in its rows, and count the new ones."""
        from wsddb.teaching.sheets import correct_from_sheet

        return correct_from_sheet(self._models, sheet, self._progress)

    def define_sense(
        self, words: str | Iterable[str], gloss: str, kind_of: str, *, pos: str | None = None
    ) -> Sense:
        """Add a sense that WordNet lacks, below one that it has. Returns that of the first word."""
        from wsddb.teaching.labels import define_sense

        listed, models = [words] if isinstance(words, str) else list(words), self._models
        with self._store.writing() as connection:
            synset = define_sense(models, connection, listed, gloss, kind_of, pos)
            return lookup.described(connection, senses.senses_of_synsets(connection, [synset]))[0]

    def own_senses(self) -> Listing[OwnSense]:
        return self._listing(OwnSense._fields, own_senses.all_own_senses)

    def rule(
        self,
        word: str,
        sense: str,
        *,
        corpus: str | None = None,
        near: str | None = None,
        where: Where = (),
        pos: str | None = None,
    ) -> Rule:
        """Say that a word, a phrase or one sense of a word is a sense, "name" or "none".

        It holds for the corpus's later runs too.
        `near` is a word that must be in the same sentence.
        """
        from wsddb.teaching.rules import state_rule

        id = state_rule(self._models, self._corpus(corpus), word, sense, near, where, pos)
        return next(each for each in self.rules(self._corpus(corpus)) if each.id == id)

    def learn(self, word: str, *, corpus: str | None = None, apply: bool = False) -> Lesson:
        """Fit a word to its corrections, and show what would change. With `apply`, change it."""
        from wsddb.teaching.learning import learn

        return learn(self._models, self._corpus(corpus), word, apply=apply)

    def rules(self, corpus: str | None = None) -> Listing[Rule]:
        """Stated and learned. Of two of a kind about one word, the later stands."""
        from wsddb.teaching.listing import described_rules

        chosen = self._corpus_id(corpus)
        return self._listing(Rule._fields, lambda connection: described_rules(connection, chosen))

    def delete_rule(self, rule: int | Rule) -> None:
        """Undo a rule, or what was learned."""
        with self._store.writing() as connection:
            rules.delete_rule(
                connection, rules.find_rule(connection, rule.id if isinstance(rule, Rule) else rule)
            )

    def export_rules(self, corpus: str | None = None) -> str:
        """As JSON, with the own senses that they name and the lines that were learned from."""
        from wsddb.teaching.sharing import export_rules

        with self._store.reading() as connection:
            return export_rules(connection, self._corpus(corpus))

    def load_rules(self, exported: str, corpus: str | None = None) -> int:
        """Add what `export_rules` gave to a corpus, and count the rules that are new there."""
        from wsddb.teaching.sharing import load_rules

        models, name = self._models, self._corpus(corpus)
        with self._store.writing() as connection:
            return load_rules(models, connection, name, exported)

    def allow(self, role: str, corpus: str | None = None, *, allowed: bool = True) -> None:
        """Give a colleague leave to make rules in one's corpus, or take it back."""
        name = self._corpus(corpus)
        with self._store.writing() as connection:
            corpora.set_teacher(connection, corpora.find_corpus(connection, name), role, allowed)

    def may_teach(self, corpus: str) -> bool:
        """Whether this user may make rules there."""
        with self._store.reading() as connection:
            return rules.may_teach(connection, corpora.find_corpus(connection, corpus))

    def check_word(self, word: str, corpus: str | None = None) -> Listing[Claim]:
        """A word's accuracy with its interval, from the latest judged sample of it."""
        from wsddb.evaluation.taught import check_word

        with self._store.reading() as connection:
            found = check_word(connection, word, corpus, self._progress)
        return Listing(Claim._fields, lambda: found)
