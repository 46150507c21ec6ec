"""Train `compact`'s weights from start to finish. Run again, it carries on where it stopped."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import torch

from training.compact.export import export
from training.compact.fitting import fit
from training.compact.lessons import Course, kept
from training.compact.student import Student, Table
from training.compact.teacher.encoder import fetch
from wsddb.db.store import Store
from wsddb.load.inputs import ModelInputs
from wsddb.methods.compact.pieces import Vocabulary
from wsddb.progress import Progress

ROUNDS = 90
_TEMPERATURE = 0.78  # chosen by the log likelihood of semeval2007 and held-out SemCor


@dataclass
class Training:
    store: Store
    corpora: Path  # NLTK's
    sources: Path | None  # the other labelled corpora
    work: Path
    teacher: str
    student: str
    seed: int
    progress: Progress

    @cached_property
    def _start(self) -> Path:
        return fetch(self.student)

    @cached_property
    def pieces(self) -> list[str]:
        return (self._start / "vocab.txt").read_text("utf-8").split("\n")[:-1]

    @cached_property
    def course(self) -> Course:
        @cache
        def inputs() -> ModelInputs:
            with self.store.reading() as connection:
                return ModelInputs(connection, self.corpora / "semcor", self.progress)

        self.work.mkdir(parents=True, exist_ok=True)
        texts = (self.corpora, self.sources, self.teacher, Vocabulary(self.pieces))
        return Course(inputs, *texts, self.work, self.seed, self.progress)

    def label(self, rounds: int) -> None:
        """Make the lessons ahead of a `train` that is running beside this, or is to come."""
        needed = dict.fromkeys(
            each for planned in self.course.syllabus(rounds) for each in planned.items()
        )
        for done, lesson in enumerate(needed):
            self.progress.step("Labelling", done, len(needed))
            self.course.lesson(*lesson)

    def train(self, rounds: int, into: Path) -> None:
        torch.manual_seed(self.seed)
        table = Table(kept(self.course.taught[1], list), self.course.lexicon)
        student = Student(self._start, table)
        checkpoint, vocabulary = self.work / "student.pt", Vocabulary(self.pieces)
        fit(student, self.course, vocabulary, rounds, checkpoint, self.seed, self.progress)
        export(student.cpu().eval(), self.pieces, self.course.lexicon, _TEMPERATURE, into)
