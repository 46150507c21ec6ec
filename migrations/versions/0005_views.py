"""The views: which results count, and what the sense of a word is once people have had their say.

A view's earlier columns keep their places, so PostgreSQL can replace it under a user's own views.
"""

from alembic import op

revision = "0005"
down_revision = "0004"

# The joins to runs, corpora, documents and sentences always match. They are outer joins all the
# same, because both databases then drop those whose columns a query does not use.
AROUND = """
    LEFT JOIN runs u ON u.id = r.run_id
    LEFT JOIN documents d ON d.id = r.document_id
    LEFT JOIN corpora c ON c.id = d.corpus_id
    LEFT JOIN sentences n ON n.result_id = w.result_id AND n.number = w.sentence
    LEFT JOIN senses s ON s.id = w.sense_id
    LEFT JOIN synsets y ON y.id = s.synset_id"""
BEST = """
    SELECT r.run_id, c.name AS corpus, r.name AS document, r.document_id, w.start_char, w.end_char,
           w.text, {lemma} AS lemma, {pos} AS pos, s.sense_key, s.synset, s.supersense,
           {method_sense_key} AS method_sense_key, {confidence} AS confidence,
           {corrected_by} AS corrected_by, {disputed} AS disputed, u.method, s.synset_id, y.gloss,
           w.score, w.reason, n.text AS sentence, w.sentence AS sentence_number,
           n.start_char AS sentence_start, w.instance_id, s.name AS sense, w.position, d.tokens,
           {decided_by} AS decided_by, {rule_id} AS rule_id, w.lemma AS best_lemma,
           w.pos AS best_pos, w.confidence AS best_confidence
    FROM {source} w
    JOIN results r ON r.id = w.result_id
    JOIN current_results t ON t.result_id = r.id"""
AS_THE_METHOD_SAID = {
    "source": "words",
    "lemma": "w.lemma",
    "pos": "w.pos",
    "method_sense_key": "s.sense_key",
    "confidence": "w.confidence",
    "corrected_by": "CAST(NULL AS TEXT) {bytewise}",
    "disputed": "FALSE",
    "decided_by": "'method'",
    "rule_id": "CAST(NULL AS INTEGER)",
}
AS_DECIDED = {
    "source": "standing_decisions",
    "lemma": "coalesce(m.lemma, w.lemma)",
    "pos": "coalesce(m.pos, w.pos)",
    "method_sense_key": "z.sense_key",
    "confidence": "m.confidence",
    "corrected_by": "k.owner",
    # Not a join to `corrected_words`, which SQLite would read through for each row.
    "disputed": """k.id IS NOT NULL AND EXISTS (
        SELECT 1 FROM correction_history h
        WHERE h.path = d.path AND h.corpus = c.name AND h.text_id = d.text_id
          AND h.start_char = k.start_char AND h.correction_id <> k.id AND NOT h.superseded
          AND coalesce(h.sense_key, h.reason) <> coalesce(s.sense_key, k.reason))""",
    "decided_by": "w.decided_by",
    "rule_id": "w.rule_id",
}
OVERLAPPED = """EXISTS (
    SELECT 1 FROM decisions h WHERE h.result_id = x.result_id
    AND h.start_char BETWEEN x.start_char - 200 AND x.end_char - 1
    AND h.end_char > x.start_char AND h.precedence > x.precedence)"""

VIEWS = {
    "lemma_senses": """
        SELECT s.lemma, s.pos, s.number AS sense_number, s.sense_key, s.synset,
               s.synset_id, y.wordnet_offset, s.supersense, y.gloss, s.tag_count, s.name AS sense,
               o.owner AS defined_by
        FROM senses s JOIN synsets y ON y.id = s.synset_id
        LEFT JOIN own_synsets o ON o.id = s.synset_id - 1000000""",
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
    "document_sections": """
        SELECT e.document_id, c.name AS corpus, d.name AS document, e.key, e.name AS section,
               e.start_char, e.end_char, e.position, e.tokens
        FROM sections e
        LEFT JOIN documents d ON d.id = e.document_id
        LEFT JOIN corpora c ON c.id = d.corpus_id""",
    "document_texts": """
        SELECT d.id AS document_id, c.name AS corpus, d.name AS document, d.owner, d.added_at,
               t.characters, t.content AS text, d.tokens
        FROM documents d
        LEFT JOIN corpora c ON c.id = d.corpus_id
        LEFT JOIN texts t ON t.id = d.text_id""",
    # Nobody's results outrank those of the document's or the corpus's owner, unless adopted.
    "standings": """
        SELECT r.id AS result_id, r.run_id, r.document_id, d.corpus_id, d.path, d.version,
               d.removed, d.tokens, u.method,
               CASE WHEN a.run_id IS NOT NULL THEN 3
                    ELSE CASE WHEN u.owner IN (d.owner, c.owner) THEN 2 ELSE 0 END
                       + CASE WHEN u.method = c.method AND u.parameters = c.parameters
                              THEN 1 ELSE 0 END
               END AS standing
        FROM documents d
        JOIN results r ON r.document_id = d.id
        JOIN runs u ON u.id = r.run_id
        JOIN corpora c ON c.id = d.corpus_id
        LEFT JOIN adopted_runs a ON a.run_id = u.id
        WHERE r.word_count IS NOT NULL AND u.all_words""",
    "current_results": """
        SELECT s.result_id, s.run_id, s.document_id, s.method, s.tokens, s.corpus_id, s.standing
        FROM standings s
        WHERE NOT s.removed AND NOT EXISTS (
            SELECT 1 FROM standings t
            WHERE t.path = s.path AND t.corpus_id = s.corpus_id AND t.result_id <> s.result_id
              AND (t.version, t.standing, t.result_id) > (s.version, s.standing, s.result_id))""",
    "sense_assignments": f"""
        SELECT r.run_id, u.method, c.name AS corpus, r.name AS document, r.document_id,
               w.start_char, w.end_char, w.text, w.lemma, w.pos, s.sense_key, s.synset,
               s.synset_id, y.gloss, s.supersense, w.score, w.confidence, w.reason,
               n.text AS sentence, w.sentence AS sentence_number, n.start_char AS sentence_start,
               w.instance_id, s.name AS sense, w.position, d.tokens
        FROM words w JOIN results r ON r.id = w.result_id {AROUND}""",
    "current_senses": """
        SELECT a.* FROM sense_assignments a
        JOIN current_results c ON c.run_id = a.run_id AND c.document_id = a.document_id""",
    "sense_candidates": """
        SELECT r.run_id, r.name AS document, r.document_id, w.start_char, w.text, {rank} AS rank,
               s.lemma, s.pos, s.number AS sense_number, s.sense_key, s.synset, y.gloss,
               CAST(e.value AS DOUBLE PRECISION) AS score, s.name AS sense
        FROM words w
        JOIN results r ON r.id = w.result_id
        CROSS JOIN {ranking}
        JOIN senses s ON s.id = CAST(e.key AS INTEGER)
        JOIN synsets y ON y.id = s.synset_id""",
    # A correction belongs to a span of a named text, so it holds for every run over that text.
    "correction_history": """
        SELECT k.id AS correction_id, c.name AS corpus, d.name AS document, d.path, d.text_id,
               k.start_char, k.end_char, k.text, s.sense_key, s.synset, k.owner AS author,
               k.made_at, k.note,
               EXISTS (
                   SELECT 1 FROM documents d2 JOIN corrections k2 ON k2.document_id = d2.id
                   WHERE d2.path = d.path AND d2.corpus_id = d.corpus_id AND d2.text_id = d.text_id
                     AND k2.start_char BETWEEN k.start_char - 200 AND k.end_char - 1
                     AND k2.end_char > k.start_char AND k2.owner = k.owner AND k2.id > k.id
               ) AS superseded,
               s.name AS sense, k.reason, k.sample
        FROM corrections k
        JOIN documents d ON d.id = k.document_id
        JOIN corpora c ON c.id = d.corpus_id
        LEFT JOIN senses s ON s.id = k.sense_id""",
    "corrected_words": """
        SELECT corpus, path, text_id, start_char, max(correction_id) AS correction_id,
               count(DISTINCT coalesce(sense_key, reason)) > 1 AS disputed
        FROM correction_history WHERE NOT superseded
        GROUP BY corpus, path, text_id, start_char""",
    # With the columns of `words`. The reason 'covered' marks a word that is inside another's span.
    "standing_decisions": f"""
        SELECT x.result_id, x.start_char, x.end_char, x.sentence,
               CASE WHEN NOT {OVERLAPPED} THEN x.sense_id END AS sense_id, w.score, x.confidence,
               x.text, x.lemma, x.pos, w.ranking,
               CASE WHEN {OVERLAPPED} THEN 'covered' ELSE x.reason END AS reason,
               w.instance_id, x.position,
               CASE WHEN x.correction_id IS NOT NULL THEN 'correction'
                    WHEN abs(x.precedence) > 8589934592 THEN 'rule' ELSE 'learned'
               END AS decided_by,
               x.correction_id, x.rule_id, w.sense_id AS method_sense_id
        FROM decisions x
        LEFT JOIN words w ON w.result_id = x.result_id AND w.start_char = x.start_char
        WHERE NOT EXISTS (
            SELECT 1 FROM decisions o WHERE o.result_id = x.result_id
            AND o.start_char = x.start_char AND o.precedence > x.precedence)""",
    "best_senses": f"""
        {BEST.format(**AS_THE_METHOD_SAID)} {AROUND}
        WHERE NOT EXISTS (
            SELECT 1 FROM decisions x
            WHERE x.result_id = w.result_id AND x.start_char = w.start_char)
        UNION ALL
        {BEST.format(**AS_DECIDED)} {AROUND}
        LEFT JOIN words m ON m.result_id = w.result_id AND m.start_char = w.start_char
                         AND m.end_char = w.end_char
        LEFT JOIN senses z ON z.id = m.sense_id
        LEFT JOIN corrections k ON k.id = w.correction_id
        WHERE coalesce(w.reason, '') <> 'covered'""",
    "field_senses": """
        WITH RECURSIVE reached (field_id, synset_id, sense_id, kinds, excluded) AS (
            SELECT field_id, synset_id, sense_id, kinds, excluded FROM field_items
            UNION
            SELECT i.field_id, r.target_id, NULL, i.kinds, i.excluded
            FROM reached i JOIN relations r ON r.source_id = i.synset_id
            WHERE i.kinds AND r.kind IN ('hyponym', 'instance_hyponym')
        )
        SELECT f.name AS field, f.owner, s.name AS sense, s.sense_key, s.synset, s.synset_id,
               s.lemma, f.id AS field_id, s.id AS sense_id
        FROM reached i
        JOIN fields f ON f.id = i.field_id
        JOIN senses s ON s.synset_id = i.synset_id AND s.id = coalesce(i.sense_id, s.id)
        GROUP BY f.id, s.id
        HAVING count(CASE WHEN i.excluded THEN 1 END) = 0""",
}

SQLITE = {
    "create": "CREATE VIEW {name} AS",
    "bytewise": "",
    "ranking": "json_each(w.ranking) e",
    "rank": "(SELECT count(*) FROM json_each(w.ranking) e2 WHERE e2.id <= e.id)",
}
POSTGRESQL = {
    # Otherwise a view runs with its owner's rights.
    "create": "CREATE OR REPLACE VIEW {name} WITH (security_invoker) AS",
    "bytewise": 'COLLATE "C"',
    "ranking": "json_each_text(CAST(w.ranking AS json)) WITH ORDINALITY e (key, value, place)",
    "rank": "e.place",
}


def upgrade() -> None:
    wording = SQLITE if op.get_bind().dialect.name == "sqlite" else POSTGRESQL
    for name, query in VIEWS.items():
        op.execute(f"{wording['create'].format(name=name)} {query.format(**wording)}")
