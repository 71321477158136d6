WORDS = {
    "removed": "entfernt, gelöscht, umbenannt",
    "past": "früher",
    "defaults": "standard, standardwert",
    "values": "wert",
}
