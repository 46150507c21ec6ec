"""NLTK's own reader of WordNet, for those who want a `Synset`."""

import zipfile
from pathlib import Path
from typing import Any

from wsddb.progress import QUIET, Progress


def nltk_wordnet(progress: Progress = QUIET) -> Any:
    """`nltk.corpus.wordnet`, with wsddb's copy of the files on NLTK's search path.

    A machine that lacks them fetches them, as `load` does.
    """
    import nltk.corpus
    import nltk.data

    from wsddb.load.sources import get_corpora

    found = get_corpora(None, progress, ["wordnet"])["wordnet"]
    place = found.root.filename if isinstance(found, zipfile.Path) else found
    root = str(Path(str(place)).absolute().parent.parent)  # which holds corpora/
    if root not in nltk.data.path:
        nltk.data.path.append(root)
    return nltk.corpus.wordnet
