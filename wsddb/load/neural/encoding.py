"""The slow part: encoding SemCor and WordNet, in chunks that outlast an interruption."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wsddb.arrays import Array
from wsddb.errors import DataError
from wsddb.load.building import Materials
from wsddb.load.labelled import Labelled
from wsddb.load.neural.vectors import glossed_synsets
from wsddb.methods.neural.context import word_vectors
from wsddb.methods.neural.encoder import Encoder
from wsddb.progress import Progress

_CHUNK = 2000  # words or glosses, which is some ten seconds' work


class Encoded(NamedTuple):
    semcor: Array  # by label
    examples: Array
    lemmas: Array  # by glossed synset
    definitions: Array


def encode_all(encoder: Encoder, materials: Materials, folder: Path, progress: Progress) -> Encoded:
    inventory = materials.inventory
    lemmas, definitions = inventory.lemmas_of_synsets(), inventory.synsets["gloss"]
    synsets = glossed_synsets(inventory.lexicon).tolist()

    def words(labelled: Labelled, first: int) -> Array:
        return word_vectors(encoder, labelled.analysis, labelled.word[first : first + _CHUNK])

    def glosses(first: int) -> Array:
        """Read as "bank, banking company: a firm that...", with a vector for each half."""
        chosen = synsets[first : first + _CHUNK]
        texts = [f" {lemmas[each]}: {definitions[each]}" for each in chosen]
        colon = np.array([1 + len(lemmas[each]) for each in chosen])
        start, end = np.c_[0 * colon + 1, colon + 2], np.c_[colon, list(map(len, texts))]
        return encoder.encode(texts, np.arange(len(texts)).repeat(2), start.ravel(), end.ravel())

    semcor, examples = materials.semcor, materials.knowledge.examples
    jobs: dict[str, tuple[int, Callable[[int], Array]]] = {
        "semcor": (len(semcor.word), partial(words, semcor)),
        "examples": (len(examples.word), partial(words, examples)),
        "glosses": (len(synsets), glosses),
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
    return Encoded(of_semcor, of_examples, of_glosses[::2], of_glosses[1::2])


def _save(vectors: Array, path: Path) -> None:
    partial_file = path.with_suffix(".partial.npy")
    try:
        np.save(partial_file, vectors)
        partial_file.replace(path)
    except OSError as error:
        raise DataError(
            f"Cannot write in {path.parent}: {error}. Free some space, and load again."
        ) from None
