"""The Discord side: one cog per topic, and the way from an interaction to its answer."""
