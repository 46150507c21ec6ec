"""The tables that `load` fills. Their rows are never changed, so they need no foreign keys."""

from sqlalchemy import (
    Index,
    LargeBinary,
    Table,
)

from wsddb.db.columns import TEXT, clustered, key, metadata, now, required

datasets = clustered(
    "datasets",
    key("name", TEXT),
    required("version", TEXT),
    required("details", TEXT),
    required("loaded_by", TEXT),
    now("loaded_at"),
)
synsets = Table(
    "synsets",
    metadata,
    key("id"),
    required("name", TEXT),
    required("pos", TEXT),
    required("wordnet_offset"),
    required("supersense", TEXT),
    required("gloss", TEXT),
    Index("synsets_by_name", "name", unique=True),
    Index("synsets_by_offset", "wordnet_offset"),
)
examples = clustered("examples", key("synset_id"), key("number"), required("text", TEXT))
senses = Table(
    "senses",
    metadata,
    key("id"),  # counts from 0 in the order of lemma, part of speech and number
    required("sense_key", TEXT),
    required("lemma", TEXT),
    required("pos", TEXT),
    required("number"),
    required("synset_id"),
    # These two repeat the synset's, since SQLite uses no index at the far end of two outer joins.
    required("synset", TEXT),
    required("supersense", TEXT),
    required("spelling", TEXT),  # with WordNet's capitals
    required("place"),  # among the synset's lemmas, from 1
    required("tag_count"),
    required("frames"),  # bit n is set for WordNet's verb frame n + 1, up to frame 31
    required("name", TEXT),  # as NLTK's `synset` accepts it: "bank.n.02"
    Index("senses_by_name", "name"),
    Index("senses_by_key", "sense_key", unique=True),
    Index("senses_by_lemma", "lemma"),
    Index("senses_by_synset", "synset_id"),
    Index("senses_by_synset_name", "synset"),
    Index("senses_by_supersense", "supersense"),
)
relations = clustered(
    "relations",
    key("source_id"),
    key("kind", TEXT),
    key("target_id"),
    key("number"),  # the pointer's place in the source's list
    required("source_place"),  # the lemmas that a lexical pointer joins; 0 for a semantic one
    required("target_place"),
)
links = clustered(
    "links",  # the relations in both directions, one row a pair
    key("source_id"),
    key("target_id"),
    required("kinds"),  # a bit for each of `relations.KINDS`
)
irregular_forms = clustered(
    "irregular_forms", key("form", TEXT), key("pos", TEXT), key("lemma", TEXT)
)
stop_words = clustered("stop_words", key("word", TEXT))
word_tags = clustered("word_tags", key("word", TEXT), key("tag", TEXT), required("count"))
tag_pairs = clustered("tag_pairs", key("previous", TEXT), key("tag", TEXT), required("count"))
word_pairs = clustered(
    "word_pairs",
    key("previous", TEXT),
    key("word", TEXT),
    key("tag", TEXT),
    key("previous_tag", TEXT),
    required("count"),
)
models = clustered(
    "models",
    key("kind", TEXT),
    required("format"),  # rises when a release can no longer use what an earlier one built
    required("digest", TEXT),
)
model_arrays = Table(
    "model_arrays",
    metadata,
    key("model", TEXT),
    key("name", TEXT),
    required("data", LargeBinary),  # a .npy file
)
