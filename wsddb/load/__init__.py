"""Getting the corpora, and building a database's tables and models from them."""
