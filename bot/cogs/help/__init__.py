"""The list of commands, and the glossary."""
