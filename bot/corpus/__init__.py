"""The SQLite store and the file formats. All SQL is here, and scoped by chat."""
