"""The inputs that models are built from, each made when it is first needed."""

from functools import cached_property
from importlib.resources.abc import Traversable

import numpy as np
from sqlalchemy import Connection

from wsddb import relations
from wsddb.analysis.analyser import Analyser, Reader
from wsddb.analysis.fitting import learn_usage
from wsddb.arrays import Array
from wsddb.db.lexicon import bigrams
from wsddb.db.links import neighbourhoods
from wsddb.methods.lesk import Glosses, Terms, bags
from wsddb.methods.ranker import labelled
from wsddb.methods.ranker.building import StatisticsBuilder
from wsddb.methods.ranker.glosses import GlossFacts, counts
from wsddb.progress import Progress
from wsddb.semcor import all_words_tagged, read_semcor
from wsddb.tagger import estimation
from wsddb.text.parts import Part
from wsddb.wordnet.contents import WordNetContents
from wsddb.wordnet.morphology import Morphology


class ModelInputs:
    """Reads all that it needs from the database at once, so the connection may then be closed."""

    def __init__(self, connection: Connection, semcor: Traversable, progress: Progress) -> None:
        self._progress = progress
        progress.step("Estimating the tagger")
        self.wordnet = WordNetContents.read(connection)
        lexicon, synsets = self.wordnet.lexicon, self.wordnet.synsets["id"]
        self.reader = Reader(lexicon, estimation.estimate(bigrams(connection), Morphology(lexicon)))
        every_kind = relations.mask(relations.KINDS)
        origin, other, distance = neighbourhoods(connection, synsets, 1, every_kind)
        self._links = counts(origin[distance > 0], other[distance > 0], (len(synsets),) * 2)
        progress.step("Reading SemCor")
        self.documents = read_semcor(semcor)

    @cached_property
    def analyser(self) -> Analyser:
        self._progress.step("Learning lemmas, phrases and names from SemCor")
        return Analyser(self.reader, learn_usage(self.reader, self.wordnet, self.documents))

    @cached_property
    def semcor(self) -> labelled.Labelled:
        return labelled.label_semcor(self.analyser, self.wordnet, self.documents)

    @cached_property
    def gloss_facts(self) -> GlossFacts:
        analyser, wordnet = self.analyser, self.wordnet
        self._progress.step("Analysing WordNet's glosses")
        definitions = analyser.analyse([Part(0, text, None) for text in wordnet.synsets["gloss"]])
        examples = labelled.label_examples(analyser, wordnet)
        return GlossFacts(wordnet, self._links, definitions, examples, self.semcor.analysis)

    @cached_property
    def statistics(self) -> StatisticsBuilder:
        gloss_facts = self.gloss_facts
        self._progress.step("Building the ranker's statistics")
        return StatisticsBuilder(gloss_facts)

    def glosses(self) -> Glosses:
        """Definitions only: on held-out SemCor, the examples' words cost Lesk nearly 3 points."""
        tokens = self.gloss_facts.definitions.tokens
        return Glosses(bags(tokens.text, Terms(self.reader).of(tokens), self.gloss_facts.shape))

    def word_weights(self) -> Array:
        """How much each SemCor word counts in fitting. Half its documents label only verbs."""
        complete = np.array(list(map(all_words_tagged, self.documents)))
        return np.where(complete, 1, 0.5)[self.semcor.analysis.text]

    def describe_semcor(self) -> str:
        obsolete = labelled.obsolete_keys(self.wordnet, self.documents)
        return (
            f"{len(self.documents):,} documents, {len(self.semcor.word):,} labels used, "
            f"{obsolete:,} with keys that WordNet 3.0 no longer has"
        )
