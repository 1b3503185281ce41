"""From an uploaded file to typed columns. Only the worker process imports `reader`.

A file becomes cells (`delimited`, `workbook`, `arff`, `statistics_files`), the cells a table
(`header`, `layout`), and each column numbers or categories (`columns`). Four rules decide the rest:

1. A row that does not fit its columns is not a case: `misfits`.
2. What could be read in two ways is asked, and only if it affects the fit. `codes`, `labels` and
   `grouped` notice it, and `asking` picks the question.
3. What has one sensible reading is just read: `tally`, `names`, `text_columns`, `engine.numerals`.
4. A column is judged by its values as well as its name: `choosing` and `engine.identifiers`.
"""
