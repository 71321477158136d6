"""Card, bank, government and medical numbers, known by a checksum, a layout or a label."""

import re
import string
from collections.abc import Iterable, Iterator

from memls.safety.characters import shape_table
from memls.text.keywords import offsets_of

_DIGIT_GROUPS = shape_table(d=string.digits, s=" -", A=string.ascii_uppercase)
# Not part of a longer number, a decimal, an identifier or a URL.
_ALONE_BEFORE = r"(?<![A-Za-z0-9/#@-])(?<![0-9][.,])(?<![A-Za-z0-9]_)"
_ALONE_AFTER = r"(?![A-Za-z0-9]|[-_.,/][0-9]|[-_.][A-Za-z])"

_CARD = (
    rf"{_ALONE_BEFORE}(?<![0-9]{{4}} )(?:[0-9]{{13,19}}|[0-9]{{4}}([ -])"
    rf"(?:[0-9]{{4}}\1[0-9]{{4}}\1[0-9]{{4}}(?! [0-9]{{4}}\b)|[0-9]{{6}}\1[0-9]{{4,5}})){_ALONE_AFTER}"
)
_CARD_ISSUERS = (
    r"(?:4[0-9]|5[1-5]|2[2-7]|35|6[0245])[0-9]{14}|3[47][0-9]{13}|3[068][0-9]{12}|4[0-9]{12}|(?:4[0-9]|62)[0-9]{17}"
)
# One number in ten passes the Luhn check, so an unspaced one that could be an id or a timestamp needs a hint.
_COMMON_ISSUERS = r"(?:4[0-9]|5[1-5])[0-9]{14}|3[47][0-9]{13}"
_CARD_HINT = r"card|paid|visa|amex|\bcc\b|\bpan\b|credit|debit|discover|diners|jcb|unionpay"
_OTHER_NUMBER = r"(?:id|seed|time|timestamp|hash|size|nonce|order|build|run|[0-9][,:]|[\[(=*+]|\bto|\band)\W{0,4}\Z"
_NUMBER_LIST = r"\b(?:ports?|listen\w*|p?ids|sizes|years|codes|counts|lines|issues|prs)\b[^\n]*\Z"
_CARD_SHAPES = ("d" * 13, "ddddsddddsdddd", "ddddsdddddds")
_TEST_CARDS = """
    4111111111111111 4242424242424242 4012888888881881 4000056655665556 4222222222222 5555555555554444
    5105105105105100 5200828282828210 2223003122003222 378282246310005 371449635398431 378734493671000
    6011111111111117 6011000990139424 3530111333300000 3566002020360505 30569309025904 38520000023237
"""

_IBAN = r"(?<![A-Za-z0-9])[A-Z]{2}[0-9]{2}(?= ?[A-Z0-9]{4})"
_IBAN_COUNTRIES = {
    15: "NO",
    16: "BE",
    18: "DK FI FO GL NL",
    19: "MK SI",
    20: "AT BA EE KZ LT LU XK",
    21: "CH HR LI LV",
    22: "BG BH CR DE GB GE IE ME RS VA",
    23: "AE GI IL IQ",
    24: "AD CZ ES MD PK RO SA SE SK TN VG",
    25: "PT",
    26: "IS TR",
    27: "FR GR IT MC MR SM",
    28: "AL AZ BY CY DO GT HU LB PL SV",
    29: "BR EG PS QA UA",
    30: "JO KW MU",
    31: "MT",
}
_IBAN_LENGTHS = {country: length for length, countries in _IBAN_COUNTRIES.items() for country in countries.split()}
_EXAMPLE_IBANS = ("GB82WEST12345698765432", "DE89370400440532013000", "GB29NWBK60161331926819", "NL91ABNA0417164300")

_SSN = rf"{_ALONE_BEFORE}(?!000|666|9)[0-9]{{3}}-(?!00)[0-9]{{2}}-(?!0000)[0-9]{{4}}{_ALONE_AFTER}"
_EXAMPLE_SSNS = ("123-45-6789", "078-05-1120", "219-09-9999", "111-11-1111", "111-22-3333", "555-55-5555")

_NUMBER = r"[ _-]?(?:number|num|no\.?|id|#)"
# Keyed by how the label starts: (the rest of the label, category).
_LABELS = {
    "ssn": (f"(?:{_NUMBER})?", "government id"),
    "social": (f"[ _-](?:security|insurance)(?:{_NUMBER})?", "government id"),
    "passport": (f"(?:{_NUMBER})?", "government id"),
    "driv": (f"(?:er'?s?|er.s|ing)[ _-]licen[cs]e(?:{_NUMBER})?", "government id"),
    "national": (f"[ _-](?:id|identity|insurance)(?:{_NUMBER})?", "government id"),
    "tax": (f"(?:payer)?(?: identification| file)?{_NUMBER}", "government id"),
    "mrn": ("", "medical record number"),
    "medical": (f"[ _-]record(?:{_NUMBER})?", "medical record number"),
    "nhs": (_NUMBER, "medical record number"),
    "account": (r"[ _-]?(?:number|no\.?)", "bank account number"),
    "bank": ("[ _-]account", "bank account number"),
    "routing": (_NUMBER, "bank account number"),
}
IDENTIFIER_KEYWORDS = tuple(_LABELS)
_LABELLED_VALUE = (
    r"[*_`\"']{0,3}+(?: is| was)?[ \t]{0,8}+[:=#|]?[*_`\"' \t#]{0,12}+"
    r"((?:[a-z]{1,5}-?|[a-z]{2} )?[0-9][a-z0-9]{0,19}+(?:-[a-z0-9]{1,12}+| [0-9]{2,8}+){0,5}+)(?![a-z0-9]|[.,:][0-9])"
)
_CLOUD_ACCOUNT = r"(?:aws|amazon|cloud|gcp|azure|customer|service)\W{1,3}\Z"


def find_identifiers(
    text: str, view: bytes, lowered: str, keywords: list[tuple[int, str]]
) -> Iterator[tuple[int, int, str]]:
    shape = view.translate(_DIGIT_GROUPS).decode()
    yield from _ibans(text, shape)
    yield from _cards(text, shape, lowered)
    if "dddsddsdddd" in shape:
        yield from ((*ssn.span(), "government id") for ssn in re.compile(_SSN).finditer(text) if _is_real(ssn[0]))
    if (labelled := list(_labelled(lowered, keywords))) and "ddddd" in shape.replace("s", ""):
        yield from labelled


def _matches_at(pattern: str, text: str, offsets: Iterable[int]) -> Iterator[re.Match[str]]:
    return (found for offset in offsets if (found := re.compile(pattern).match(text, offset)))


def _cards(text: str, shape: str, lowered: str) -> Iterator[tuple[int, int, str]]:
    for found in _matches_at(_CARD, text, (at for opening in _CARD_SHAPES for at in offsets_of(opening, shape))):
        digits = found[0].replace(" ", "").replace("-", "")
        if not re.compile(_CARD_ISSUERS).fullmatch(digits) or not _passes_luhn(digits):
            continue
        if digits in _TEST_CARDS.split() or digits.startswith("400000"):
            continue
        before = lowered[max(0, found.start() - 40) : found.start()]
        if found[1]:
            groups = found[0].split(found[1])
            # People list numbers in rising order, which a card's groups seldom have.
            likely = groups != sorted(groups) and not re.compile(_NUMBER_LIST).search(before)
        else:
            likely = bool(re.compile(_COMMON_ISSUERS).fullmatch(digits)) and not re.compile(_OTHER_NUMBER).search(
                before
            )
        if likely or re.compile(_CARD_HINT).search(before):
            yield *found.span(), "card number"


def _passes_luhn(digits: str) -> bool:
    doubled = sum(sum(divmod(int(digit) * 2, 10)) for digit in digits[-2::-2])
    return (doubled + sum(map(int, digits[::-2]))) % 10 == 0


def _ibans(text: str, shape: str) -> Iterator[tuple[int, int, str]]:
    for opening in _matches_at(_IBAN, text, offsets_of("AAdd", shape)):
        length = _IBAN_LENGTHS.get(opening[0][:2])
        if length and (
            rest := re.compile(rf"(?: ?[A-Z0-9]){{{length - 4}}}(?![A-Za-z0-9])").match(text, opening.end())
        ):
            account = rest[0].replace(" ", "")
            number = int("".join(str(int(char, 36)) for char in account + opening[0]))
            if number % 97 == 1 and opening[0] + account not in _EXAMPLE_IBANS:
                yield opening.start(), rest.end(), "bank account number"


def _labelled(lowered: str, keywords: list[tuple[int, str]]) -> Iterator[tuple[int, int, str]]:
    for offset, keyword in keywords:
        if keyword in _LABELS:
            rest, category = _LABELS[keyword]
            found = re.compile(f"(?<![a-z]){keyword}{rest}{_LABELLED_VALUE}").match(lowered, offset)
            if found and _is_real(found[1]) and not re.compile(_CLOUD_ACCOUNT).search(lowered, offset - 12, offset):
                yield *found.span(1), category


def _is_real(value: str) -> bool:
    digits = "".join(filter(str.isdigit, value))
    if len(digits) < 5 or len(set(digits)) == 1 or digits in "01234567890123" or value in _EXAMPLE_SSNS:
        return False
    return not re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:t.*)?").fullmatch(value) and "xx" not in value
