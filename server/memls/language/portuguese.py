WORDS = {
    "removed": "removid?, removid?s, renomead?, renomead?s",
    "defaults": "padrão",
    "values": "valor",
}
