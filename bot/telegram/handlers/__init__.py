"""What the bot does about each message, command and button. One module for each feature."""
