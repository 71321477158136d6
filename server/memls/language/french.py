WORDS = {"removed": "supprimé*, renommé*", "past": "ancien, ancienne"}
