import base64
import json

import pytest

from memls.safety.secrets import find_secrets

RANDOM = "Zq7vT2mX" + "k9LpR4wb"
KEY_ID = "AKIA" + RANDOM.upper()
FILE = "https://files.kiln.test/report.pdf"
IMAGE = "https://files.kiln.test/cone.png"


def jwt(**claims):
    parts = (base64.urlsafe_b64encode(json.dumps(part).encode()).decode() for part in ({"alg": "HS256"}, claims))
    return ".".join([*parts, RANDOM]).replace("=", "")


def values(text):
    return [text[start:end] for start, end, _ in find_secrets(text)]


@pytest.mark.parametrize(
    "address",
    [
        f"https://kiln.test/qr/{jwt(url='https://draft.kiln.test')}",
        f"{FILE}?token={jwt(url='reports/a.pdf', iat=1, exp=2)}",
        f"{IMAGE}?jwt={jwt(iss='kiln.test', aud='files.kiln.test', key='key2', exp=2, nbf=1, path='/a.png')}",
        f"{FILE}?X-Amz-Credential={KEY_ID}%2F20310102&X-Amz-Expires=300&X-Amz-Signature={RANDOM}",
        f"{FILE}?AWSAccessKeyId={KEY_ID}&amp;Expires=19&amp;x-amz-security-token={RANDOM}&amp;Signature={RANDOM}",
        f"{IMAGE}?alt=media&token={RANDOM}",
        f"data:image/png;base64,iVBORw0KGgo/{KEY_ID}+7ssn83d69ou214Jf==",
    ],
)
def test_an_embedded_file_is_no_secret(address):
    assert values(f"![cone]({address})") == []


@pytest.mark.parametrize(
    ("template", "value"),
    [
        (f"{IMAGE}?jwt=§", jwt(sub="potter", url="https://kiln.test")),
        ("§", jwt(iss="kiln.test", exp=2)),
        (f"{IMAGE}?api_key=§", RANDOM),
        (f"{FILE}?token=§", RANDOM),
        (f"{FILE}?AWSAccessKeyId=§", KEY_ID),
        (f"{FILE}?Expires=19&Signature=a&client_secret=§", RANDOM),
        ("![a](data:image/png;base64,iVBORw0KGgo=) §", KEY_ID),
    ],
)
def test_a_secret_that_opens_more_than_the_file_is_found(template, value):
    assert values(template.replace("§", value)) == [value]
