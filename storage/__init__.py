"""The campaign's SQLite file, one module for each subject. All SQL lives here."""
