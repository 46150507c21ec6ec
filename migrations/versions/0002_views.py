"""The documented views, which hide the storage layout."""

from alembic import op

revision = "0002"
down_revision = "0001"

# The joins to corpora, documents and sentences always match. They are outer joins all the same,
# because both databases then drop those whose columns a query does not use.
VIEWS = {
    "lemma_senses": """
        SELECT s.lemma, s.pos, s.number AS sense_number, s.sense_key, s.synset,
               s.synset_id, y.wordnet_offset, s.supersense, y.gloss, s.tag_count
        FROM senses s JOIN synsets y ON y.id = s.synset_id""",
    "synset_relations": """
        SELECT a.name AS synset, r.source_id AS synset_id, r.kind AS relation,
               b.name AS related, r.target_id AS related_id
        FROM relations r
        JOIN synsets a ON a.id = r.source_id
        JOIN synsets b ON b.id = r.target_id""",
    "document_metadata": """
        SELECT a.document_id, c.name AS corpus, d.name AS document, a.key, a.value
        FROM attributes a
        LEFT JOIN documents d ON d.id = a.document_id
        LEFT JOIN corpora c ON c.id = d.corpus_id""",
    "document_texts": """
        SELECT d.id AS document_id, c.name AS corpus, d.name AS document, d.owner, d.added_at,
               t.characters, t.content AS text
        FROM documents d
        LEFT JOIN corpora c ON c.id = d.corpus_id
        LEFT JOIN texts t ON t.id = d.text_id""",
    "current_results": """
        SELECT r.id AS result_id, r.run_id, r.document_id
        FROM results r
        JOIN runs u ON u.id = r.run_id
        JOIN documents d ON d.id = r.document_id
        WHERE r.word_count IS NOT NULL AND u.all_words AND NOT EXISTS (
            SELECT 1 FROM documents d2
            JOIN results r2 ON r2.document_id = d2.id
            JOIN runs u2 ON u2.id = r2.run_id
            WHERE d2.path = d.path AND d2.corpus_id = d.corpus_id AND r2.id > r.id
              AND r2.word_count IS NOT NULL AND u2.all_words)""",
    "sense_assignments": """
        SELECT r.run_id, u.method, c.name AS corpus, d.name AS document, r.document_id,
               w.start_char, w.end_char, w.text, w.lemma, w.pos, s.sense_key, s.synset,
               s.synset_id, y.gloss, s.supersense, w.score, w.confidence, w.reason,
               n.text AS sentence, w.sentence AS sentence_number, n.start_char AS sentence_start,
               w.instance_id
        FROM words w
        JOIN results r ON r.id = w.result_id
        LEFT JOIN runs u ON u.id = r.run_id
        LEFT JOIN documents d ON d.id = r.document_id
        LEFT JOIN corpora c ON c.id = d.corpus_id
        LEFT JOIN sentences n ON n.result_id = w.result_id AND n.number = w.sentence
        LEFT JOIN senses s ON s.id = w.sense_id
        LEFT JOIN synsets y ON y.id = s.synset_id""",
    "current_senses": """
        SELECT a.* FROM sense_assignments a
        JOIN current_results c ON c.run_id = a.run_id AND c.document_id = a.document_id""",
    "sense_candidates": """
        SELECT r.run_id, d.name AS document, r.document_id, w.start_char, w.text, {rank} AS rank,
               s.lemma, s.pos, s.number AS sense_number, s.sense_key, s.synset, y.gloss,
               CAST(e.value AS DOUBLE PRECISION) AS score
        FROM words w
        JOIN results r ON r.id = w.result_id
        JOIN documents d ON d.id = r.document_id
        CROSS JOIN {ranking}
        JOIN senses s ON s.id = CAST(e.key AS INTEGER)
        JOIN synsets y ON y.id = s.synset_id""",
    # A correction belongs to a place in a named text, so it holds for every run over that text.
    "correction_history": """
        SELECT k.id AS correction_id, c.name AS corpus, d.name AS document, d.path, d.text_id,
               k.start_char, k.end_char, k.text, s.sense_key, s.synset, k.owner AS author,
               k.made_at, k.note,
               EXISTS (
                   SELECT 1 FROM documents d2 JOIN corrections k2 ON k2.document_id = d2.id
                   WHERE d2.path = d.path AND d2.corpus_id = d.corpus_id AND d2.text_id = d.text_id
                     AND k2.start_char = k.start_char AND k2.owner = k.owner AND k2.id > k.id
               ) AS superseded
        FROM corrections k
        JOIN documents d ON d.id = k.document_id
        JOIN corpora c ON c.id = d.corpus_id
        LEFT JOIN senses s ON s.id = k.sense_id""",
    "corrected_words": """
        SELECT corpus, path, text_id, start_char, max(correction_id) AS correction_id,
               count(DISTINCT coalesce(sense_key, '')) > 1 AS disputed
        FROM correction_history WHERE NOT superseded
        GROUP BY corpus, path, text_id, start_char""",
    "best_senses": """
        SELECT a.run_id, a.corpus, a.document, a.document_id, a.start_char, a.end_char, a.text,
               a.lemma, a.pos,
               CASE WHEN k.id IS NULL THEN a.sense_key ELSE s.sense_key END AS sense_key,
               CASE WHEN k.id IS NULL THEN a.synset ELSE s.synset END AS synset,
               CASE WHEN k.id IS NULL THEN a.supersense ELSE s.supersense END AS supersense,
               a.sense_key AS method_sense_key, a.confidence, k.owner AS corrected_by,
               coalesce(x.disputed, FALSE) AS disputed
        FROM current_senses a
        JOIN documents d ON d.id = a.document_id
        LEFT JOIN corrected_words x ON x.corpus = a.corpus AND x.path = d.path
                                   AND x.text_id = d.text_id AND x.start_char = a.start_char
        LEFT JOIN corrections k ON k.id = x.correction_id
        LEFT JOIN senses s ON s.id = k.sense_id""",
}

SQLITE = {
    "rights": "",
    "ranking": "json_each(w.ranking) e",
    "rank": "(SELECT count(*) FROM json_each(w.ranking) e2 WHERE e2.id <= e.id)",
}
POSTGRESQL = {
    "rights": "WITH (security_invoker)",  # otherwise a view runs with its owner's rights
    "ranking": "json_each_text(CAST(w.ranking AS json)) WITH ORDINALITY e (key, value, place)",
    "rank": "e.place",
}


def upgrade() -> None:
    wording = SQLITE if op.get_bind().dialect.name == "sqlite" else POSTGRESQL
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} {wording['rights']} AS {query.format(**wording)}")
