"""Lesk behind a part-of-speech filter, after Pal, Munshi and Saha."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from wsddb.analysis.analyser import Reader, TaggedAnalysis
from wsddb.arrays import Array, offsets, ranges
from wsddb.methods.protocol import Candidates, Evidence, Scores, candidates, only
from wsddb.methods.segments import blocks
from wsddb.settings import Lesk
from wsddb.text import spelling
from wsddb.text.tokens import Tokens
from wsddb.wordnet.lexicon import entry_of, lemma_of, pos_of
from wsddb.wordnet.morphology import CACHED_WORDS

_BLOCK_CANDIDATES = 40_000


@dataclass(frozen=True)
class Glosses:
    terms: csr_array  # by synset and lemma: 1 if its definition has that word


class Terms:
    """Words reduced to lemmas without regard to context, so that glosses and text agree."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._term = lru_cache(CACHED_WORDS)(self._find)

    def _find(self, word: str) -> int:
        reader = self._reader
        return -1 if word in reader.stop_words else lemma_of(reader.morphology.commonest(word))

    def of(self, tokens: Tokens) -> Array:
        """Each token's lemma, or -1 for stop words and whatever WordNet lacks."""
        return tokens.each(self._term)


def bags(row: Array, column: Array, shape: tuple[int, int]) -> csr_array:
    """A matrix with 1 at each (row, column), however often it is listed. Column -1 is left out."""
    kept = column >= 0
    matrix = csr_array((np.ones(kept.sum(), bool), (row[kept], column[kept])), shape=shape)
    return matrix.astype(np.int8)


class GlossOverlap:
    def __init__(self, settings: Lesk, reader: Reader, glosses: Glosses) -> None:
        self._settings, self._reader, self._lexicon = settings, reader, reader.lexicon
        self._glosses = glosses.terms
        self._terms = Terms(reader)

    def score(self, analysis: TaggedAnalysis, wanted: Array) -> Scores:
        found = self._candidates(analysis, wanted)
        score = np.zeros(len(found.word))
        context = self._context(analysis)
        for block in blocks(found.word, _BLOCK_CANDIDATES):
            overlap = self._overlap(context, Candidates(found.word[block], found.sense[block]))
            score[block] = overlap.sum(axis=1)
        return Scores(found, score)

    def explain(self, analysis: TaggedAnalysis, word: int) -> Evidence:
        found = self._candidates(analysis, only(analysis, word))
        overlap = self._overlap(self._context(analysis), found).tolil()
        shared = (
            ", ".join(
                self._lexicon.lemmas[term] + (f" ×{times}" if times > 1 else "")
                for term, times in zip(terms, counts, strict=True)
            )
            for terms, counts in zip(overlap.rows, overlap.data, strict=True)
        )
        described = (f"shares: {each}" if each else "shares no word" for each in shared)
        return Evidence(dict(zip(found.sense.tolist(), described, strict=True)))

    def _candidates(self, analysis: TaggedAnalysis, wanted: Array) -> Candidates:
        lexicon, entry = self._lexicon, analysis.words.entry
        if self._settings.filter:
            return candidates(lexicon, analysis, wanted)
        # With no tagger, the lemma counts in all parts of speech, and so does any other reading.
        pairs = []
        for word in np.flatnonzero(wanted & (entry >= 0)).tolist():
            entries = {entry_of(lemma_of(entry[word]), pos) for pos in range(4)}
            if not (analysis.given and analysis.given[word].lemma):
                written = spelling.plain(analysis.spelling(word))
                entries |= {each.entry for each in self._reader.morphology.base_forms(written)}
            pairs += [(word, each) for each in sorted(entries, key=lambda e: (pos_of(e), e))]
        words, entries_of_words = np.array(pairs, np.int64).reshape(-1, 2).T
        owner, sense = lexicon.senses_of(entries_of_words)
        return Candidates(words[owner], sense)

    def _context(self, analysis: TaggedAnalysis) -> _Context:
        tokens, words = analysis.tokens, analysis.words
        term, width = self._terms.of(tokens), self._glosses.shape[1]
        word, token = ranges(words.first, words.last + 1)
        every = np.arange(len(analysis))
        own_terms = np.concatenate([term[token], lemma_of(words.entry)])
        own = bags(np.concatenate([word, every]), own_terms, (len(analysis), width))
        if not self._settings.window:
            sentences = bags(tokens.sentence, term, (len(tokens), width))
            return _Context(
                own, bags(every, analysis.sentence, (len(every), len(tokens))), sentences
            )

        # Classic Lesk: the glosses of all senses of the neighbours that are not stop words.
        counted = (words.entry >= 0) & ((term[words.first] >= 0) | (words.first < words.last))
        found = self._candidates(analysis, counted)
        synsets = bags(
            found.word, self._lexicon.synset[found.sense], (len(every), self._glosses.shape[0])
        )
        reach = self._settings.window // 2
        listed, before = np.flatnonzero(counted), offsets(counted)[:-1]
        places = [before + step + counted * (step >= 0) for step in range(-reach, reach)]
        word, place = np.tile(every, len(places)), np.concatenate(places)
        inside = (place >= 0) & (place < len(listed))
        word, other = word[inside], listed[place[inside]]
        other[analysis.sentence[word] != analysis.sentence[other]] = -1
        neighbours = bags(word, other, (len(every), len(every)))
        return _Context(own, neighbours, synsets.astype(np.int32) @ self._glosses)

    def _overlap(self, context: _Context, found: Candidates) -> csr_array:
        """By candidate and lemma: how often the sense's gloss shares it with the word's context."""
        words, word = np.unique(found.word, return_inverse=True)
        terms = context.sources[words] @ context.terms
        terms = terms - terms.multiply(context.own[words])
        terms.sort_indices()
        return self._glosses[self._lexicon.synset[found.sense]].multiply(terms[word])


@dataclass(frozen=True)
class _Context:
    own: csr_array  # by word and lemma: the target's own words, which never count
    sources: csr_array  # by word: the rows of `terms` that make up its context
    terms: csr_array  # by sentence, or in classic Lesk by neighbouring word
