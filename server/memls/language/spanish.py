WORDS = {
    "removed": "eliminad?, eliminad?s, eliminó, eliminaron, renombrad?, renombrad?s",
    "defaults": "defecto",
    "values": "valor",
}
