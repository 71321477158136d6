WORDS = {"removed": "removid?, removid?s, renomead?, renomead?s"}
