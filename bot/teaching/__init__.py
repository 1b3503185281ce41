"""What the bot teaches: lessons, quiz questions and the glossary. The words are in content/."""
