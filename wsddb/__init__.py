"""wsddb turns English text into a SQL database of WordNet senses.

import wsddb

with wsddb.open("corpus.db") as db:
    for word in db.disambiguate("The bank refused my loan."):
        print(word.text, word.synset, word.confidence)
"""

from wsddb.database import Database, open
from wsddb.documents import Document
from wsddb.errors import DatabaseError, DataError, InputError, SkippedFilesError, WsddbError
from wsddb.formats.reading import Reading
from wsddb.load.nltk_reader import nltk_wordnet
from wsddb.progress import Progress
from wsddb.records import Listing, Run, Scope, Word
from wsddb.settings import First, Graph, Lesk, Method, Neural, Ranker
from wsddb.version import VERSION

__version__ = VERSION
__all__ = [
    "DataError",
    "Database",
    "DatabaseError",
    "Document",
    "First",
    "Graph",
    "InputError",
    "Lesk",
    "Listing",
    "Method",
    "Neural",
    "Progress",
    "Ranker",
    "Reading",
    "Run",
    "Scope",
    "SkippedFilesError",
    "Word",
    "WsddbError",
    "nltk_wordnet",
    "open",
]
