"""CSV and TSV as people save them.

Reading goes from `records` (lines to rows) through `layout` (separator and header), `numbers` (the
decimal mark) and `survey` (each column's type) to `reader` (typed rows). pandas parses the cells.
"""
