"""From a session to a chart and its words. Numpy only: the drawing is done in bot.plots."""
