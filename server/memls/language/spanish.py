WORDS = {"removed": "eliminad?, eliminad?s, renombrad?, renombrad?s"}
