"""Analysed text with known senses: SemCor, and WordNet's example sentences and definitions."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from wsddb.analysis.analyser import Analyser, TaggedAnalysis
from wsddb.arrays import Array
from wsddb.documents import PARTS_OF_SPEECH, Document
from wsddb.text.parts import Part
from wsddb.wordnet.contents import WordNetContents
from wsddb.wordnet.lexicon import Lexicon, entry_of, lemma_of


@dataclass(frozen=True)
class Labelled:
    analysis: TaggedAnalysis
    word: Array  # a word appears twice if the annotators gave it two senses
    sense: Array

    def in_texts(self, chosen: Array) -> Labelled:
        """Only the labels in the texts for which `chosen` is true."""
        kept = chosen[self.analysis.text[self.word]]
        return Labelled(self.analysis, self.word[kept], self.sense[kept])


def label_semcor(
    analyser: Analyser, wordnet: WordNetContents, documents: list[Document]
) -> Labelled:
    analysis = analyser.analyse([Part(0, each.text, each.annotation) for each in documents])
    labels = [
        (word, wordnet.sense_ids[key])
        for word, token in enumerate(analysis.given or ())
        if token.lemma
        for key in token.keys
        if key in wordnet.sense_ids
    ]
    return Labelled(analysis, *np.array(labels, np.int64).reshape(-1, 2).T)


def obsolete_keys(wordnet: WordNetContents, documents: list[Document]) -> int:
    """How many of SemCor's labels name a sense that WordNet 3.0 no longer has."""
    tokens = (token for each in documents if each.annotation for token in each.annotation.tokens)
    return sum(key not in wordnet.sense_ids for token in tokens for key in token.keys)


def label_examples(analyser: Analyser, wordnet: WordNetContents) -> Labelled:
    """In each example, the word that is one of its synset's lemmas has that synset's sense."""
    lexicon = wordnet.lexicon
    analysis = analyser.analyse([Part(0, text, None) for text in wordnet.examples["text"]])
    words = analysis.words
    synset = np.array(wordnet.examples["synset_id"], np.int64)[analysis.text]
    pos = np.array([PARTS_OF_SPEECH.index(each) for each in wordnet.synsets["pos"]])[synset]
    as_written = analysis.tokens.each(lambda word: lexicon.lemma_ids.get(word, -1))[words.first]
    sense = np.full(len(analysis), -1)
    # The synset says the part of speech, whatever the tagger made of so short a text.
    for lemma in (np.where(words.first == words.last, as_written, -1), lemma_of(words.entry)):
        word, candidate = lexicon.senses_of(np.where(lemma >= 0, entry_of(lemma, pos), -1))
        fits = lexicon.synset[candidate] == synset[word]
        sense[word[fits]] = candidate[fits]
    word = np.flatnonzero(sense >= 0)
    entry = np.where(sense >= 0, lexicon.entry_of_sense[sense], words.entry)
    words = words._replace(entry=entry, pos=np.where(sense >= 0, pos, words.pos))
    return Labelled(replace(analysis, words=words), word, sense[word])


def label_definitions(definitions: TaggedAnalysis, links: csr_array, lexicon: Lexicon) -> Labelled:
    """An ambiguous word in a definition has its one sense that is linked to the synset defined.

    In "a ride in a car", the definition of "drive", "ride" is the hypernym of that synset.
    """
    word, sense = lexicon.senses_of(definitions.words.entry)
    linked = links[definitions.text[word], lexicon.synset[sense]] > 0
    chosen = linked & (np.bincount(word, linked)[word] == 1) & (lexicon.ambiguous_row[sense] >= 0)
    return Labelled(definitions, word[chosen], sense[chosen])
