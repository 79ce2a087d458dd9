"""The files that users keep: coded tables and workbooks, with what is derived from the record."""
