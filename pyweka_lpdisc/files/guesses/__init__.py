"""What we guess about a file's rows and classes. No estimator does so for a table in memory.

`screening` is the one step that every file goes through. It leaves out `totals`, settles the
`class_spellings`, and finds the row identifiers.
"""
