"""The ranker's statistics, from WordNet and from whichever SemCor documents are given.

WordNet's sense order and tag counts are left out. They were made from SemCor, so they would
give away the answers in the documents that are held out to fit the network.
"""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from wsddb.arrays import Array, distinct, offsets, paired, unit_rows
from wsddb.methods.ranker import collocations
from wsddb.methods.ranker.collocations import BUCKETS, POOLED, SLOTS, Collocations
from wsddb.methods.ranker.glosses import (
    GlossFacts,
    centred,
    counts,
    scale_columns,
    scale_rows,
    strongest,
    unit,
)
from wsddb.methods.ranker.labelled import Labelled
from wsddb.methods.ranker.priors import SHARE, Priors
from wsddb.methods.ranker.scorer import Statistics
from wsddb.methods.ranker.topics import SIGNATURES, Topics
from wsddb.wordnet.lexicon import NOUN, VERB, lemma_of, pos_of

_SIGNATURE_LEMMAS = 50
_POOLED_SMOOTHING = 20


class StatisticsBuilder:
    """Works out once what does not depend on the labels, since fitting needs eight builds."""

    def __init__(self, gloss_facts: GlossFacts) -> None:
        self._gloss_facts = gloss_facts
        self._wordnet, self._lexicon = gloss_facts.wordnet, gloss_facts.wordnet.lexicon

    def build(self, semcor: Labelled) -> Statistics:
        senses = len(self._lexicon.synset)
        in_text, times = np.unique(
            semcor.analysis.text[semcor.word] * senses + semcor.sense, return_counts=True
        )
        # Repeats within one document count for less: they say more about it than about English.
        damped = np.bincount(in_text % senses, np.sqrt(times), senses)
        examples = np.bincount(self._gloss_facts.examples.sense, minlength=senses)
        share = self._share(damped + 0.5 * examples + 0.3)
        return Statistics(
            self._priors(np.bincount(semcor.sense, minlength=senses), damped, examples, share),
            self._collocations(semcor, share),
            self._topics(semcor, share),
        )

    def _total(self, values: Array) -> Array:
        """By sense: the sum over its entry."""
        entry = self._lexicon.entry_of_sense
        total: Array = np.bincount(entry, values)[entry]
        return total

    def _share(self, values: Array) -> Array:
        share: Array = values / self._total(values)
        return share

    def _priors(self, count: Array, damped: Array, examples: Array, share: Array) -> Priors:
        gloss_facts, lexicon, wordnet = self._gloss_facts, self._lexicon, self._wordnet
        synset, entry = lexicon.synset.astype(int), lexicon.entry_of_sense
        by_synset = np.bincount(synset, damped, gloss_facts.shape[0])
        supersense = lexicon.supersense[synset]
        derived = counts(*wordnet.related("derivation", "pertainym"), gloss_facts.links.shape)
        mentions = csr_array(gloss_facts.links @ gloss_facts.definition_words)[
            synset, lemma_of(entry)
        ]
        values = {
            SHARE: np.log(share),
            "count in SemCor": np.log1p(count),
            "documents in SemCor": np.log1p(damped),
            "count of the word": np.log1p(self._total(damped)),
            "examples in WordNet": np.log1p(examples),
            "count of synonyms": np.log1p(np.maximum(by_synset[synset] - damped, 0)),
            "count of linked senses": np.log1p(gloss_facts.spread @ by_synset)[synset],
            "count of derived words": np.log1p(derived @ by_synset)[synset],
            "count of the supersense": np.log(
                (np.bincount(supersense, damped) + 1) / (np.bincount(supersense) + 1)
            )[supersense],
            "use in linked glosses": np.log1p(mentions),
            "place among synonyms": 1 / np.array(wordnet.senses["place"]),
            "number of synonyms": np.log(np.bincount(synset))[synset],
            "number of links": np.log1p(gloss_facts.links.sum(axis=1))[synset],
            "number of derived words": self._own_derivations,
            "number of senses": np.log(lexicon.sense_counts[entry]),
            "being a name": wordnet.instance[synset],
            "being technical": np.isin(synset, wordnet.related("topic_domain")[0]),
            "being informal or regional": np.isin(
                synset, wordnet.related("usage_domain", "region_domain")[0]
            ),
            "being a noun": pos_of(entry) == NOUN,
            "being a verb": pos_of(entry) == VERB,
        }
        table = np.stack(list(values.values()), 1)[lexicon.ambiguous]
        return Priors(list(values), table.astype(np.float16))

    @cached_property
    def _own_derivations(self) -> Array:
        relations, senses = self._wordnet.relations, self._wordnet.senses
        lexical = np.sort(
            np.array(relations["source_id"], int) * 256 + np.array(relations["source_place"], int)
        )
        own = self._lexicon.synset.astype(int) * 256 + np.array(senses["place"])
        number: Array = np.log1p(
            np.searchsorted(lexical, own, "right") - np.searchsorted(lexical, own)
        )
        return number

    def _collocations(self, semcor: Labelled, share: Array) -> Collocations:
        lexicon, examples = self._lexicon, self._gloss_facts.examples
        values = np.hstack(
            [
                collocations.slot_values(lexicon, each.analysis)[:, each.word]
                for each in (semcor, examples)
            ]
        )
        sense = np.concatenate([semcor.sense, examples.sense])
        entry = lexicon.entry_of_sense[sense]
        ambiguous = lexicon.sense_counts[entry] > 1
        keys, places, weights = [], [], []
        for key in collocations.slot_keys(entry[ambiguous], values[:, ambiguous]):
            pairs, count = np.unique(
                paired(key.astype(np.int64), sense[ambiguous]), return_counts=True
            )
            seen = pairs & 0xFFFFFFFF
            keys.append((pairs >> 32).astype(np.int32))
            places.append(seen - lexicon.first_sense[lexicon.entry_of_sense[seen]])
            # The log of how much likelier the sense is here than its share alone would make it.
            weights.append(np.log1p(count / (2 * share[seen])))

        supersense = lexicon.supersense[lexicon.synset[sense]]
        kinds = int(lexicon.supersense.max()) + 1
        pooled = [
            _log_ratios(values[slot] % BUCKETS, supersense, (BUCKETS, kinds)) for slot in POOLED
        ]
        frame_sets, frame_set = distinct(self._wordnet.senses["frames"])
        shape = (len(frame_sets), len(semcor.analysis.tagging.names) + 2)
        return Collocations(
            offsets(list(map(len, keys))),
            np.concatenate(keys),
            np.concatenate(places).astype(np.uint8),
            _in_bytes(32 * np.concatenate(weights), np.uint8),
            np.stack(pooled),
            _log_ratios(frame_set[sense], values[SLOTS.index("tag after")], shape),
            frame_set[lexicon.ambiguous].astype(np.int16),
        )

    def _by_sense(self, by_synset: csr_array) -> csr_array:
        shortened = strongest(by_synset, _SIGNATURE_LEMMAS + 1)
        return self._signature(shortened[self._lexicon.synset[self._lexicon.ambiguous]])

    def _signature(self, matrix: csr_array) -> csr_array:
        listed = matrix.tocoo()
        other = listed.col != lemma_of(
            self._lexicon.entry_of_sense[self._lexicon.ambiguous][listed.row]
        )
        rest = counts(listed.row[other], listed.col[other], matrix.shape, listed.data[other])
        return strongest(rest, _SIGNATURE_LEMMAS)

    @cached_property
    def _gloss_signatures(self) -> list[csr_array]:
        gloss_facts = self._gloss_facts
        return [self._by_sense(gloss_facts.glosses), self._by_sense(gloss_facts.linked_glosses)]

    @cached_property
    def _two_links(self) -> csr_array:
        spread = self._gloss_facts.spread
        near = spread[self._lexicon.synset[self._lexicon.ambiguous]]
        return strongest(near + 0.5 * (near @ strongest(spread, 40)), _SIGNATURE_LEMMAS)

    def _topics(self, semcor: Labelled, share: Array) -> Topics:
        gloss_facts, lexicon = self._gloss_facts, self._lexicon
        synset = lexicon.synset[lexicon.ambiguous]
        likely = counts(lexicon.synset, lemma_of(lexicon.entry_of_sense), gloss_facts.shape, share)
        linked = self._signature(self._two_links @ likely + likely[synset])

        lemmas, glosses = gloss_facts.vectors
        stacked = vstack([*self._gloss_signatures, linked], format="csr")
        signatures = stacked[np.arange(stacked.shape[0]).reshape(len(SIGNATURES), -1).T.ravel()]
        signatures.data = _in_bytes(np.ceil(255 * signatures.data), np.uint8)
        signatures.sort_indices()
        return Topics(
            gloss_facts.weight.astype(np.float16),
            _in_bytes(127 * lemmas, np.int8),
            signatures,
            np.stack(
                [
                    _in_bytes(127 * each, np.int8)
                    for each in (glosses[synset], self._usual_contexts(semcor))
                ],
                1,
            ),
        )

    def _usual_contexts(self, semcor: Labelled) -> Array:
        """The mean vector of the sentences around each synset, and around those linked to it."""
        gloss_facts, lexicon = self._gloss_facts, self._lexicon
        lemmas, glosses = gloss_facts.vectors
        sentences = unit(scale_columns(gloss_facts.sentences.sqrt(), gloss_facts.weight))
        sentence, lemma = (
            semcor.analysis.sentence[semcor.word],
            lemma_of(lexicon.entry_of_sense[semcor.sense]),
        )
        own = counts(
            np.arange(len(lemma)), lemma, (len(lemma), len(lemmas)), sentences[sentence, lemma]
        )
        around = centred((sentences[sentence] - own) @ lemmas)
        uses = counts(
            lexicon.synset[semcor.sense], np.arange(len(around)), (len(glosses), len(around))
        )
        means = scale_rows(uses, (uses.sum(axis=1) + 1) ** -0.7) @ around
        synset = lexicon.synset[lexicon.ambiguous]
        return unit_rows(means[synset] + gloss_facts.spread[synset] @ means + 0.3 * glosses[synset])


def _log_ratios(row: Array, column: Array, shape: tuple[int, int]) -> Array:
    """log P(column | row) / P(column), shrunk towards 0 for rare rows, in 32nds."""
    together = counts(row, column, shape).toarray()
    overall = (together.sum(0) + 1) / (together.sum() + shape[1])
    given = (together + _POOLED_SMOOTHING * overall) / (
        together.sum(1, keepdims=True) + _POOLED_SMOOTHING
    )
    return _in_bytes(32 * np.log(given / overall), np.int8)


def _in_bytes(values: Array, kind: type[np.int8] | type[np.uint8]) -> Array:
    return np.clip(np.round(values), np.iinfo(kind).min, np.iinfo(kind).max).astype(kind)
