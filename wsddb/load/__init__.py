"""Getting WordNet, Brown and SemCor, and turning them into tables and models."""
