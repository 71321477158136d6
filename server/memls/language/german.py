WORDS = {"removed": "entfernt, gelöscht, umbenannt", "past": "früher"}
