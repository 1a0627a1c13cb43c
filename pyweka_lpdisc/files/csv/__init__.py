"""CSV and TSV as people save them.

`dialect` and `layout` find the separator and the header in a sample. `blocks` hands the rows to
pandas, `survey` settles each column's type, and `reader` gives typed rows.
"""
