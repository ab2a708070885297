"""From a file's bytes to its text.

`decoding` reads Unicode, or the encoding that the designer named. For any other file `guessing`
picks a code page, among those under which its words have a likely `spelling`.
"""
