"""A domain as the engine uses it: tables, typed fields, verbs and lookups."""
