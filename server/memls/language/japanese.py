WORDS = {
    "removed": "削除, 廃",
    "plans": "予定",
    "defaults": "デフォルト, デフォルト値, 既定, 既定値",
    "values": "値",
}
