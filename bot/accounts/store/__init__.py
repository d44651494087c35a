"""The SQL for chats, access and engine usage."""
