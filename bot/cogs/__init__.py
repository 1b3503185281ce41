"""A folder for each thing that users do, with its commands, buttons, words, queries and content."""

# The modules whose cogs the bot loads, in the order of /help.
COGS = (
    "lessons.cog",
    "quiz.cog",
    "playground.moving",
    "playground.choosing",
    "playground.controls",
    "uploads.cog",
    "analysis.cog",
    "classroom.sandbox",
    "classroom.modes",
    "classroom.upkeep",
    "challenge.cog",
    "course.cog",
    "help.cog",
)
