"""Patterns for the words by which a note gives a name its value."""

DEFAULT = (
    r"(?:\b(?:defaults?(?: value)?(?: (?:to|is|of))?"
    r"|standard(?:wert)?|d[eé]faut|defecto|padrão|predefinito|умолчанию)\b"
    r"|默认值?|預設值?|デフォルト値?|既定値?|기본값?)"
)
EQUALS = r"(?:is(?: set to| currently)?|equals|of)"
VALUE = r"(?:\b(?:values?|wert|valeur|valor|значение)\b|值|値|값)"
