WORDS = {"removed": "삭제, 제거", "past": "이전", "plans": "예정"}
