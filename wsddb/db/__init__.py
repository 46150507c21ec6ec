"""The schema, connections, migrations and all SQL."""
