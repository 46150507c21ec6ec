"""Shuffled texts as arrays to train on, each lesson made once and kept in the work folder."""

import pickle
import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock

from training.compact import labelled
from training.compact.made_up import Rewriter, analysed_sentences, labelled_sentences, vocabularies
from training.compact.prose import read_prose
from training.compact.targets import Targets
from training.compact.teacher.builder import Teacher, build_teacher
from training.compact.teacher.encoder import Encoder
from training.compact.teacher.signals import in_bytes
from training.compact.texts import Text
from wsddb.analysis.analyser import Analyser, Reader
from wsddb.arrays import Array, find, mix, pick
from wsddb.load.inputs import ModelInputs
from wsddb.methods.compact.options import OptionFinder, Options, Spans
from wsddb.methods.compact.pieces import Pieces, Vocabulary
from wsddb.progress import Progress
from wsddb.text.parts import Part
from wsddb.wordnet.lexicon import NOUN, Lexicon

LABELLED, PROSE, MADE_UP = "labelled", "prose", "made-up"
_WORDS = {LABELLED: 50_000, PROSE: 120_000, MADE_UP: 16_000}  # in a lesson; a round has one of each
_PACE = {LABELLED: 0.6, PROSE: 0.65}  # new lessons in a round


class Lesson(NamedTuple):
    pieces: Pieces
    shape: Array  # by token
    sentence: Array
    text: Array
    spans: Spans
    weight: Array  # by span: of its label, or 0
    exact: Array  # its label is one sense
    vector_row: Array  # or -1
    vectors: Array  # the teacher's, in single bytes
    options: Options
    allowed: Array  # by option
    competes: Array
    taught: Array  # the teacher's probability, or 0 where the teacher did not consider it


def kept[Kept](path: Path, make: Callable[[], Kept]) -> Kept:
    """What `make` gives, from the file if an earlier or a simultaneous process got there first."""
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            with path.with_suffix(".partial").open("wb") as file:
                pickle.dump(make(), file, pickle.HIGHEST_PROTOCOL)
            path.with_suffix(".partial").replace(path)
    with path.open("rb") as stored:
        found: Kept = pickle.load(stored)  # the work folder is the trainer's own
    return found


class Course:
    """All the training text. Nothing is made or read until a lesson needs it."""

    def __init__(
        self,
        inputs: Callable[[], ModelInputs],
        corpora: Path,
        sources: Path | None,
        teacher: str,
        vocabulary: Vocabulary,
        work: Path,
        seed: int,
        progress: Progress,
    ) -> None:
        self._inputs, self._corpora, self._sources = inputs, corpora, sources
        self._teacher_name, self._vocabulary = teacher, vocabulary
        self._work, self._seed, self._progress = work, seed, progress
        self.sizes: dict[str, int] = kept(work / "sizes.pickle", self._divide)

    def syllabus(self, rounds: int) -> list[dict[str, int]]:
        """Each round's lessons: a new one as often as the teacher can keep up, else the oldest."""
        queues: dict[str, deque[int]] = {kind: deque() for kind, size in self.sizes.items() if size}
        planned = []
        for number in range(rounds):
            for kind, queue in queues.items():
                new = len(queue) <= min(number * _PACE[kind], self.sizes[kind] - 1)
                queue.append(len(queue) if new else queue.popleft())
            planned.append({kind: queue[-1] for kind, queue in queues.items()} | {MADE_UP: number})
        return planned

    def lesson(self, kind: str, number: int) -> Lesson:
        path = self._work / f"{kind}-{number}.pickle"
        return kept(path, lambda: self._lesson(self._texts(kind, number)))

    def _texts(self, kind: str, number: int) -> list[Text]:
        if kind != MADE_UP:
            size = self.sizes[kind]
            return kept(self._work / f"texts-{kind}-{number % size}.pickle", list) if size else []
        analyser, _, sense_ids, _ = self._tools
        parts = [Part(0, each.text, None) for each in self._texts(PROSE, number)]
        sentences = list(labelled_sentences(self._texts(LABELLED, number)))
        sentences += analysed_sentences(analyser.analyse(parts), analyser.lexicon) if parts else ()
        words = kept(
            self._work / "vocabularies.pickle",
            lambda: vocabularies(analyser.lexicon, list(sense_ids)),
        )
        random.Random(self._seed + number).shuffle(sentences)
        made = Rewriter(analyser.reader.morphology, words, self._seed + number).rewrite(sentences)
        return next(_groups(made, _WORDS[kind]))

    @cached_property
    def taught(self) -> tuple[Teacher, Path]:
        """The teacher, and the file with its profiles of all senses."""
        profiles = self._work / "profiles.pickle"

        def build() -> Teacher:
            folder = self._work / "encoded"
            teacher, made = build_teacher(self._encoder, self._inputs(), folder, self._progress)
            kept(profiles, lambda: made)
            return teacher

        return kept(self._work / "teacher.pickle", build), profiles

    @property
    def lexicon(self) -> Lexicon:
        return self._tools[0].lexicon

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self._teacher_name)

    @cached_property
    def _tools(self) -> tuple[Analyser, OptionFinder, dict[str, int], Array]:
        def gather() -> tuple:  # type: ignore[type-arg]
            inputs = self._inputs()
            reader, ids = inputs.reader, inputs.wordnet.sense_ids
            return reader.lexicon, reader.tagger.model, inputs.analyser.usage, ids

        lexicon, tagger, usage, sense_ids = kept(self._work / "analysis.pickle", gather)
        analyser = Analyser(Reader(lexicon, tagger), usage)
        mapped = np.zeros(len(lexicon.synset), bool)
        for keys in (
            labelled.masc_map(self._sources / "masc-noad").values() if self._sources else ()
        ):
            mapped[[sense_ids[key] for key in keys if key in sense_ids]] = True
        finder = OptionFinder(analyser.reader.morphology, usage.phrase_index)
        return analyser, finder, sense_ids, mapped

    def _divide(self) -> dict[str, int]:
        self._progress.step("Reading the training text")
        inputs = self._inputs()
        sources = {"semcor": list(labelled.semcor(inputs))}
        sources["examples"] = list(labelled.wordnet_examples(inputs))
        if folder := self._sources:
            sources["treebank"] = list(labelled.treebank(folder / "ud-ewt" / "train.conllu"))
            sources["masc"] = list(labelled.masc(folder / "masc-noad"))
            sources["glosses"] = list(labelled.gloss_corpus(folder / "glosstag"))
        prose = dict(read_prose(self._corpora, self._seed))
        for name, texts in {**sources, **prose}.items():
            self._progress.note(f"{name}: {len(texts):,} texts, {sum(map(_words, texts)):,} words")

        # The labels of these are few or loose, so they are read no more often than plain prose.
        prose |= {name: sources.pop(name) for name in ("masc", "glosses") if name in sources}
        return {
            kind: self._store(kind, [text for texts in named.values() for text in texts])
            for kind, named in ((LABELLED, sources), (PROSE, prose))
        }

    def _store(self, kind: str, texts: list[Text]) -> int:
        random.Random(self._seed).shuffle(texts)
        groups = list(_groups(texts, _WORDS[kind]))
        for number, group in enumerate(groups):
            kept(self._work / f"texts-{kind}-{number}.pickle", group.copy)
        return len(groups)

    def _lesson(self, texts: list[Text]) -> Lesson:
        analyser, finder, sense_ids, mapped = self._tools
        parts = [Part(0, each.text, None) for each in texts]
        tokens = analyser.tag(parts)[0]
        spans, options = finder.find(tokens)
        lexicon = analyser.lexicon
        person = lexicon.usual_supersense[lexicon.entry("man", NOUN)]
        targets = Targets(analyser.lexicon, tokens, spans, options, person)

        word, vectors, taught = np.full(len(spans.first), -1), None, np.zeros(len(options.span))
        if texts[0].taught:
            analysis = analyser.analyse(parts)
            vectors, scores = self.taught[0].judge(self._encoder, analyser.lexicon, analysis)
            word = targets.words_of(analysis)
            targets.from_analysis(analysis, word)
            judged = mix(*scores.candidates)
            order = np.argsort(judged)
            at = pick(order, find(judged[order], mix(word[options.span], options.sense)), -1)
            taught = pick(np.maximum(scores.score, 2e-4), at, 0)
        targets.from_labels(texts, sense_ids, mapped)
        return Lesson(
            self._vocabulary.cut(tokens),
            *(each.astype(np.int32) for each in (tokens.shape, tokens.sentence, tokens.text)),
            spans,
            targets.weight,
            targets.exact,
            word,
            np.zeros((0, 1), np.int8) if vectors is None else in_bytes(vectors)[0],
            Options(
                *(each.astype(np.int32) for each in options[:2]), options.heads.astype(np.int8)
            ),
            targets.allowed,
            targets.competes,
            taught.astype(np.float16),
        )


def _words(text: Text) -> int:
    return text.text.count(" ") + 1


def _groups(texts: Iterable[Text], size: int) -> Iterator[list[Text]]:
    group: list[Text] = []
    words = 0
    for text in texts:
        group.append(text)
        words += _words(text)
        if words >= size:
            yield group
            group, words = [], 0
    if group:
        yield group
