"""The SQLite database, its migrations, and worker processes for long jobs."""
