"""The SQL for rules and rewrites."""
