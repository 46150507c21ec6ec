"""The semantic DAG of Unny and Bhattacharyya, "Word Sense Disambiguation Using Semantic Graph"."""

from dataclasses import dataclass
from itertools import count, pairwise

import numpy as np
from scipy.sparse import coo_array, csr_array

from wsddb import relations
from wsddb.analysis.analyser import TaggedAnalysis
from wsddb.arrays import Array
from wsddb.db import links, senses
from wsddb.db.store import Store
from wsddb.methods.distances import Distances
from wsddb.methods.protocol import Arc, Candidates, Evidence, Node, Reason, Scores, candidates
from wsddb.methods.segments import blocks, segments
from wsddb.settings import Graph
from wsddb.wordnet.lexicon import NOUN, Lexicon

_BLOCK_NODES = 1500  # short texts are worked on together
_PARENTS_SHOWN = 3


@dataclass(frozen=True)
class _Dag:
    """The nodes of some whole segments: one for each sense of each noun."""

    position: Array  # of the node's word among the nouns
    segment: Array
    synset: Array  # a row of `closeness`
    closeness: csr_array  # 1 / link distance
    level: Array  # -1 for a node that is not in the DAG
    score: Array

    def arcs(self, children: Array, parents: Array) -> coo_array:
        """What each parent passes to each child: its score / (text distance × link distance)."""
        closeness = self.closeness[self.synset[children]][:, self.synset[parents]].tocoo()
        child, parent = children[closeness.row], parents[closeness.col]
        apart = np.abs(self.position[child] - self.position[parent])
        together = self.segment[child] == self.segment[parent]
        closeness.data = together * self.score[parent] * closeness.data / apart
        return closeness


class SemanticGraph:
    def __init__(self, settings: Graph, lexicon: Lexicon, store: Store) -> None:
        self._settings, self._lexicon, self._store = settings, lexicon, store
        kinds = relations.mask(settings.relations)
        self._distances = Distances(store, len(lexicon.supersense), settings.depth, kinds)

    def score(self, analysis: TaggedAnalysis, wanted: Array) -> Scores:
        found, position, segment = self._nodes(analysis)
        self._distances.around(self._lexicon.synset[found.sense])  # a few large queries
        score = np.zeros(len(position))
        for block in blocks(segment, _BLOCK_NODES):
            score[block] = self._grow(found.sense[block], position[block], segment[block]).score
        placed = score > 0
        reason = np.where(analysis.words.pos == NOUN, Reason.NOT_REACHED, Reason.NOT_A_NOUN)
        return Scores(
            Candidates(found.word[placed], found.sense[placed]), score[placed], None, reason
        )

    def _nodes(self, analysis: TaggedAnalysis) -> tuple[Candidates, Array, Array]:
        found = candidates(self._lexicon, analysis, analysis.words.pos == NOUN)
        nouns, position = np.unique(found.word, return_inverse=True)
        settings = self._settings
        segment = segments(analysis, nouns, settings.segment, paragraphs=settings.paragraphs)
        return found, position, segment[position]

    def _grow(self, sense: Array, position: Array, segment: Array) -> _Dag:
        """Start from the words with one sense, and add a level at a time."""
        position = position - position[0]
        synsets, synset = np.unique(self._lexicon.synset[sense], return_inverse=True)
        root = np.bincount(position)[position] == 1
        closeness = self._distances.between(synsets)
        dag = _Dag(position, segment, synset, closeness, root - 1, root.astype(float))
        parents, unplaced = np.flatnonzero(root), np.flatnonzero(~root)
        last = self._settings.levels
        for level in count(1) if last is None else range(1, last + 1):
            if not len(parents) or not len(unplaced):
                break
            dag.score[unplaced] = dag.arcs(unplaced, parents).sum(axis=1)
            parents = unplaced[dag.score[unplaced] > 0]
            dag.level[parents] = level
            # Once any sense of a word is in the DAG the word is closed, which rules out cycles.
            unplaced = unplaced[~np.isin(position[unplaced], position[parents])]
        return dag

    def explain(self, analysis: TaggedAnalysis, word: int) -> Evidence:
        found, position, segment = self._nodes(analysis)
        inside = np.isin(segment, segment[found.word == word])
        if not inside.any():
            return Evidence()
        words, sense = found.word[inside], found.sense[inside]
        dag = self._grow(sense, position[inside], segment[inside])

        def node(at: int) -> Node:
            place = (int(dag.level[at]), int(dag.position[at]) + 1)
            return Node(*place, analysis.spelling(words[at]), int(sense[at]), float(dag.score[at]))

        def strongest(child: int, limit: int) -> tuple[list[tuple[int, float, int]], int]:
            """The parents that gave most, as (node, contribution, links), and how many gave any."""
            above = np.flatnonzero((dag.level == dag.level[child] - 1) & (dag.level >= 0))
            passed = dag.arcs(np.array([child]), above).toarray()[0]
            best = np.argsort(-passed, kind="stable")[: min(limit, np.count_nonzero(passed))]
            closeness = dag.closeness[[dag.synset[child]]].toarray()[0][dag.synset[above]]
            chosen = [(int(above[n]), passed[n], round(1 / closeness[n])) for n in best]
            return chosen, int(np.count_nonzero(passed))

        by_sense, arcs = {}, []
        pending = []
        for child in np.flatnonzero((words == word) & (dag.level >= 0)).tolist():
            parents, total = strongest(child, _PARENTS_SHOWN)
            lines = [
                f"level {dag.level[child]}, parents: {total}" if total else "a root: one sense"
            ]
            for parent, passed, distance in parents:
                lines.append(
                    f"{passed:.3g} from '{node(parent).text}' (level {dag.level[parent]}, "
                    f"text distance {abs(dag.position[child] - dag.position[parent])}): "
                    + self._describe_path(sense[parent], sense[child])
                )
                arcs.append(Arc(node(parent), node(child), distance))
                pending.append(parent)
            by_sense[int(sense[child])] = "\n".join(lines)
        while pending:  # follow each parent's strongest line back to a root
            child = pending.pop()
            for parent, _, distance in strongest(child, 1)[0]:
                arcs.append(Arc(node(parent), node(child), distance))
                pending.append(parent)
        return Evidence(by_sense, list(dict.fromkeys(arcs)))

    def _describe_path(self, source: int, target: int) -> str:
        path = self._distances.path(*self._lexicon.synset[[source, target]].tolist())
        with self._store.reading() as connection:
            names = senses.synset_names(connection, path)
            steps = [
                f" -{links.relation_between(connection, here, there)}-> {names[there]}"
                for here, there in pairwise(path)
            ]
        return names[path[0]] + ("".join(steps) or " (the same synset)")
