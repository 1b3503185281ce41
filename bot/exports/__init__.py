"""The files of /export: the model, its data, and scripts that repeat a fit."""
