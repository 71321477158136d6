WORDS = {
    "removed": "supprimé*, renommé*",
    "past": "ancien, ancienne",
    "defaults": "défaut",
    "values": "valeur",
}
