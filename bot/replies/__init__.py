"""What the bot says: a change in words, with its picture and buttons."""
