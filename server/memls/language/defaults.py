"""Patterns for the words by which a note gives a value or a version."""

DEFAULT = (
    r"(?:\b(?:defaults?(?: value)?(?: (?:to|is|of))?"
    r"|standard(?:wert)?|d[eé]faut|defecto|padrão|predefinito|умолчанию)\b"
    r"|默认值?|預設值?|デフォルト値?|既定値?|기본값?)"
)
EQUALS = r"(?:is(?: set to| currently)?|equals|of)"
VALUE = r"(?:\b(?:values?|wert|valeur|valor|значение)\b|值|値|값)"
RELEASE_OF = r"\b(?:[Ii]n|[Ss]ince|[Uu]ntil|[Bb]efore|[Aa]fter|[Ff]rom|[Aa]s of)"
"""Before a version, these tell of that release, and not of the one that is in use."""
