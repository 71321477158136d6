WORDS = {"removed": "削除, 廃", "plans": "予定"}
