"""wsddb turns English text into a SQL database of WordNet senses.

import wsddb

with wsddb.open("corpus.db") as db:
    for word in db.disambiguate("The bank refused my loan."):
        print(word.text, word.synset, word.confidence)
"""

from wsddb.database import Database, open
from wsddb.documents import Document, Section
from wsddb.errors import DatabaseError, DataError, InputError, SkippedFilesError, WsddbError
from wsddb.formats.file_options import Reading
from wsddb.formats.objects import from_tokens
from wsddb.load.nltk_reader import nltk_wordnet
from wsddb.progress import Progress
from wsddb.records import Listing, Run, Scope, Word
from wsddb.searches import charts
from wsddb.settings import Compact, First, Graph, Lesk, Method, Ranker
from wsddb.version import VERSION

__version__ = VERSION
__all__ = [
    "Compact",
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
    "Progress",
    "Ranker",
    "Reading",
    "Run",
    "Scope",
    "Section",
    "SkippedFilesError",
    "Word",
    "WsddbError",
    "charts",
    "from_tokens",
    "nltk_wordnet",
    "open",
]
