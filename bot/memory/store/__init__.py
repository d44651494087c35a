"""The SQL for phrases. Every query is limited to one chat."""
