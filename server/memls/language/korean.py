WORDS = {
    "removed": "삭제, 제거",
    "past": "이전, 기존",
    "plans": "예정",
    "defaults": "기본, 기본값",
    "values": "값",
}
