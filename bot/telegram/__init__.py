"""The Telegram front end. README.md follows an update through it."""
