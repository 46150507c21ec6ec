"""The analysis of SemCor documents that neither the tagger nor the usage model has seen."""

from collections.abc import Collection
from dataclasses import dataclass
from importlib.resources.abc import Traversable

import numpy as np

from wsddb import semcor
from wsddb.analysis.analyser import Analyser, Reader, TaggedAnalysis
from wsddb.analysis.fitting import learn_usage
from wsddb.arrays import Array, paired, pick
from wsddb.load.inputs import ModelInputs
from wsddb.methods.ranker.labelled import Labelled, label_semcor
from wsddb.tagger import brown, estimation
from wsddb.text.parts import Part
from wsddb.wordnet.lexicon import lemma_of

_CERTAINTY_BINS = (0.6, 0.8, 0.9, 0.97)


@dataclass(frozen=True)
class HeldOut:
    gold: Labelled
    prose: TaggedAnalysis
    match: Array  # by label: the word of `prose` that starts inside or covers it, or -1

    def reliability(self) -> tuple[Array, Array]:
        """Mean certainties, and how often the entry is right at each."""
        words, matched = self.prose.words, self.match >= 0
        matched &= words.entry[self.match] >= 0
        right = (words.entry[self.match] == self.gold.analysis.words.entry[self.gold.word])[matched]
        certainty = words.certainty[self.match][matched]
        bin = np.searchsorted(_CERTAINTY_BINS, certainty)
        size = np.bincount(bin)
        means = (np.bincount(bin, each)[size > 0] / size[size > 0] for each in (certainty, right))
        # An entry that the file gave is taken as right; no guessed one is quite as certain.
        certainties, rates = means
        return np.append(certainties, [0.999, 1]), np.append(rates, [rates[-1], 1])

    def accuracy(self) -> dict[str, float]:
        """Shares of the labelled words that get the right lemma, part of speech and extent."""
        gold, words = self.gold.analysis.words, self.prose.words
        at = self.gold.word
        entry = pick(words.entry, self.match, -1)
        is_phrase, found_phrase = (
            gold.last[at] > gold.first[at],
            pick(words.last > words.first, self.match, False),
        )
        same_extent = (pick(words.start, self.match, -1) == gold.start[at]) & (
            pick(words.end, self.match, -1) == gold.end[at]
        )
        found_phrase &= entry >= 0
        return {
            "lemma": np.mean(lemma_of(entry) == lemma_of(gold.entry[at])),
            "part of speech": np.mean(pick(words.pos, self.match, -1) == gold.pos[at]),
            "lemma and part of speech": np.mean(entry == gold.entry[at]),
            "phrase recall": np.mean((found_phrase & same_extent)[is_phrase]),
            "phrase precision": len(set(self.match[found_phrase & same_extent]))
            / len(set(self.match[found_phrase])),
        }


def _tagger_without(
    reader: Reader, files: dict[str, list[brown.Sentence]], left_out: Collection[str]
) -> Reader:
    sentences = (each for name, file in files.items() if name not in left_out for each in file)
    bigrams = brown.count_bigrams(sentences, reader.stop_words)
    return Reader(reader.lexicon, estimation.estimate(bigrams, reader.morphology))


def tagger_accuracy(reader: Reader, files: dict[str, list[brown.Sentence]]) -> float:
    """The share of tokens tagged right in every tenth Brown file, by a tagger counted on the rest.

    The tagger's settings were chosen on another tenth. A contraction needs both its tags right.
    """
    tenth = list(files)[9::10]
    text = brown.tagged_text(each for name in tenth for each in files[name])
    reader = _tagger_without(reader, files, tenth)
    tagging = reader.tagger.tag(text.tokens, text.tokens.cases(reader.stop_words))
    wrong = np.array(tagging.names)[tagging.tag] != np.array(text.tags)
    return float(np.mean(np.bincount(text.brown_token, wrong) == 0))


def analyse_held_out(inputs: ModelInputs, brown_folder: Traversable) -> HeldOut:
    wordnet, reader = inputs.wordnet, inputs.reader
    documents = semcor.held_out(inputs.documents)
    files = set(map(semcor.brown_file, documents))  # SemCor's text is part of Brown
    reader = _tagger_without(reader, brown.read_brown(brown_folder), files)
    rest = [each for each in inputs.documents if semcor.brown_file(each) not in files]
    analyser = Analyser(reader, learn_usage(reader, wordnet, rest))
    gold = label_semcor(analyser, wordnet, documents)
    prose = analyser.analyse([Part(0, each.text, None) for each in documents])
    text, given = gold.analysis.text[gold.word], gold.analysis.words
    match = np.searchsorted(
        paired(prose.text, prose.words.end), paired(text, given.start[gold.word]), "right"
    )
    match = np.minimum(match, len(prose) - 1)
    overlaps = paired(prose.text, prose.words.start)[match] < paired(text, given.end[gold.word])
    return HeldOut(gold, prose, np.where(overlaps, match, -1))
