"""The NLTK recipe, the fastest tool that users have today. It stores nothing."""

import json
import sys
from pathlib import Path

from nltk import pos_tag, redos, sent_tokenize, word_tokenize
from nltk.stem import WordNetLemmatizer
from nltk.wsd import lesk

POS = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
redos.DEFAULT_TIMEOUT = None  # on a shared core, splitting a long file outlasts NLTK's five seconds

path = Path(sys.argv[1])
content = path.read_text("utf-8")
texts = (
    [json.loads(line)["text"] for line in content.splitlines()]
    if path.suffix == ".jsonl"
    else [content]
)
lemmatise = WordNetLemmatizer().lemmatize
for text in texts:
    for sentence in sent_tokenize(text):
        tokens = word_tokenize(sentence)
        for word, tag in pos_tag(tokens):
            if pos := POS.get(tag[:2]):
                lesk(tokens, lemmatise(word.lower(), pos), pos)
