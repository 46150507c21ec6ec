"""A plain fp32 forward pass of BERT-base over a text's sentences: the least that BEM must do."""

import sys
from pathlib import Path

import torch
from nltk import sent_tokenize
from transformers import AutoModel, AutoTokenizer

NAME = "google-bert/bert-base-uncased"

tokenizer, model = AutoTokenizer.from_pretrained(NAME), AutoModel.from_pretrained(NAME).eval()
# Sorted by length, so that the peer wastes nothing on padding.
sentences = sorted(sent_tokenize(Path(sys.argv[1]).read_text("utf-8")), key=len)
with torch.inference_mode():
    for first in range(0, len(sentences), 16):
        model(
            **tokenizer(
                sentences[first : first + 16], padding=True, truncation=True, return_tensors="pt"
            )
        )
