"""The slow part: encoding SemCor and WordNet, in chunks that outlast an interruption."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from training.compact.teacher.context import word_vectors
from training.compact.teacher.encoder import Encoder
from wsddb.arrays import Array
from wsddb.errors import DataError
from wsddb.load.inputs import ModelInputs
from wsddb.methods.ranker.glosses import GlossFacts
from wsddb.methods.ranker.labelled import Labelled, label_definitions
from wsddb.progress import Progress

_CHUNK = 2000  # vectors, which is some ten seconds' work
_LEMMAS, _DEFINITION, _WORD = range(3)


class Encoded(NamedTuple):
    uses: Array  # SemCor's labels first, in their order
    sense: Array  # by use
    lemmas: Array  # by synset
    definitions: Array


class _Glosses:
    """Glosses, read as " bank, banking company: a firm that...", and the spans wanted of them."""

    def __init__(self, gloss_facts: GlossFacts) -> None:
        wordnet = gloss_facts.wordnet
        lemmas = wordnet.lemmas_of_synsets()
        self._texts = list(map(" {}: {}".format, lemmas, wordnet.synsets["gloss"], strict=True))
        colon, length = 1 + np.array(list(map(len, lemmas))), np.array(list(map(len, self._texts)))

        # Words in definitions give examples to thousands of senses that have no others.
        used = label_definitions(gloss_facts.definitions, gloss_facts.links, wordnet.lexicon)
        owner, words = used.analysis.text[used.word], used.analysis.words
        synset, definition = np.arange(len(lemmas)), colon + 2
        start, end = (definition[owner] + at[used.word] for at in (words.start, words.end))
        kinds = (
            (synset, 1, colon, _LEMMAS),
            (synset, definition, length, _DEFINITION),
            (owner, start, end, _WORD),
        )
        spans = np.concatenate([np.broadcast_arrays(*each) for each in kinds], axis=1)
        self._spans = spans[:, np.argsort(spans[0], kind="stable")]
        self.kind, self.sense = self._spans[3], used.sense

    def encode(self, encoder: Encoder, first: int) -> Array:
        synset, start, end, _ = self._spans[:, first : first + _CHUNK]
        synsets, text = np.unique(synset, return_inverse=True)
        return encoder.encode([self._texts[each] for each in synsets], text, start, end)


def encode_all(encoder: Encoder, inputs: ModelInputs, folder: Path, progress: Progress) -> Encoded:
    def words(labelled: Labelled, first: int) -> Array:
        return word_vectors(encoder, labelled.analysis, labelled.word[first : first + _CHUNK])

    semcor, examples = inputs.semcor, inputs.gloss_facts.examples
    glosses = _Glosses(inputs.gloss_facts)
    jobs: dict[str, tuple[int, Callable[[int], Array]]] = {
        "semcor": (len(semcor.word), partial(words, semcor)),
        "examples": (len(examples.word), partial(words, examples)),
        "glosses": (len(glosses.kind), partial(glosses.encode, encoder)),
    }
    chunks = [(name, first) for name, (size, _) in jobs.items() for first in range(0, size, _CHUNK)]
    files = {
        (name, first): folder / f"{name}-{jobs[name][0]}-{first}.npy" for name, first in chunks
    }
    missing = [chunk for chunk in chunks if not files[chunk].exists()]
    for done, (name, first) in enumerate(missing):
        progress.step("Encoding SemCor and WordNet", len(chunks) - len(missing) + done, len(chunks))
        _save(jobs[name][1](first).astype(np.float16), files[name, first])
    of_semcor, of_examples, of_glosses = (
        np.concatenate([np.load(files[chunk]) for chunk in chunks if chunk[0] == name])
        for name in jobs
    )
    return Encoded(
        np.concatenate([of_semcor, of_examples, of_glosses[glosses.kind == _WORD]]),
        np.concatenate([semcor.sense, examples.sense, glosses.sense]),
        of_glosses[glosses.kind == _LEMMAS],
        of_glosses[glosses.kind == _DEFINITION],
    )


def _save(vectors: Array, path: Path) -> None:
    partial_file = path.with_suffix(".partial.npy")
    try:
        np.save(partial_file, vectors)
        partial_file.replace(path)
    except OSError as error:
        raise DataError(
            f"Cannot write in {path.parent}: {error}. Free some space, and load again."
        ) from None
