"""Tables as people save them: delimited text, xlsx and ods."""
