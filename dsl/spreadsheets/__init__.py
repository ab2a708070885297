"""Components kept in a spreadsheet, a row for each.

A file is read into a `grid` by `delimited`, `workbooks` or `opendocument`. `columns` finds each
sheet's header and matches it to the game's `kinds`, by the designer's `hints` and the `usual`
headings. `rows` then writes each row as rules text, a cell at a time by `everyday` and `cells`, and
parses it. That text is a `source_map.SpreadsheetSource`, which knows the cell behind each word, so
the rest of Ludex treats a spreadsheet like any other file. `leftovers` tells of all that was not
read, and keeps the `account`.
"""
