import pytest

from memls.safety.secrets import FoundSecret, find_secrets, mask_secrets

RANDOM = "Zq7vT2mX" + "k9LpR4wb"
LONG = RANDOM + "H3nC8sYd" + "F6gJ1uEa" + "5tKo"
PEM = "-----BEGIN RSA " + f"PRIVATE KEY-----\r\n{LONG}\r\n{LONG}\r\nAb==\r\n-----END RSA " + "PRIVATE KEY-----"

SECRETS = [
    ("Use § here", "ghp" + "_" + LONG, "token"),
    ("token: §", "xoxb" + "-2847-" + RANDOM, "token"),
    ("`§`", "sk-" + "ant-api03-" + LONG, "API key"),
    ("§", "AKIA" + RANDOM.upper(), "API key"),
    ("Bearer §.", "eyJ" + RANDOM + ".eyJ" + RANDOM + "." + LONG, "JWT"),
    ("Key:\n§\nDone", PEM, "private key"),
    ("\ufeffİ password: §\r\n", RANDOM, "password"),
    ("- **Password:** §", "hunter2", "password"),
    ("**Password**: `§`", "Tr0ub4dor&3", "password"),
    ("password: §", "Grün7|Wald9", "password"),
    ("DB_PASSWORD=§", "swordfish", "password"),
    ("The password is §.", RANDOM, "password"),
    ("the password for the staging db is §", "Winter2031!", "password"),
    ("| password | § |", RANDOM, "password"),
    ("login --password § -v", RANDOM, "password"),
    ("Server=a;Pwd=§;Port=1", RANDOM, "password"),
    ("postgres://app:§@db/main", "p@" + RANDOM, "password"),
    ('{"api_key": "§"}', RANDOM, "API key"),
    ("client_secret = '§'", "9f3c1e7a" * 4, "secret"),
    ("https://h.test/?access_token=§&page=2", RANDOM, "token"),
    ("Authorization: Bearer §", LONG, "token"),
    ("Paid with §.", "4539 1488 " + "0343 6467", "card number"),
    ("§", "4539 1488 " + "0343 6467", "card number"),
    ("Visa §", "5173 5432 " + "6379 8083", "card number"),
    ("card §", "45391488" + "03436467", "card number"),
    ("IBAN § EUR", "GB33 BUKB " + "2020 1555 5555 55", "bank account number"),
    ("Hers is §.", "536-" + "90-4399", "government id"),
    ("Passport number: §", "K48" + "20173", "government id"),
    ("MRN: §", "0048" + "2917", "medical record number"),
]


@pytest.mark.parametrize(("template", "value", "category"), SECRETS)
def test_the_span_is_the_value(template: str, value: str, category: str) -> None:
    start = template.index("§")
    assert find_secrets(template.replace("§", value)) == [FoundSecret(start, start + len(value), category)]


@pytest.mark.parametrize(("template", "value"), [case[:2] for case in SECRETS])
def test_masking_and_redacting_leave_no_finding(template: str, value: str) -> None:
    masked = template.replace("§", "".join(char if char in "\r\n" else "*" for char in value))
    assert mask_secrets(template.replace("§", value)) == masked
    assert find_secrets(masked) == []
    assert find_secrets(template.replace("§", "[REDACTED]")) == []


def test_secrets_come_in_order() -> None:
    assert find_secrets(f"token={RANDOM} password={RANDOM}") == [
        FoundSecret(6, 22, "token"),
        FoundSecret(32, 48, "password"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "token: $GITHUB_TOKEN, api_key=<your-key>, password=${DB_PASS}, secret: {{ vault.s3 }}",
        "password = os.environ['DB_PASS1']",
        "password = getpass()",
        "password = auth[1]",
        "password = fields.StringField(2)",
        "password = base64.b64decode(stored)",
        "client_secret=self.oauth2_settings.client_secret",
        "apiKey: process.env.K2N_API_KEY",
        "password = base64.b64decode(stored[4:])",
        "(?i)(password|pin2|api[_-]?key)",
        "secret: V1SecretVolumeSource",
        'password="wrong_password"',
        "--password=projects/123/secrets/db/versions/1",
        "password: string; token: Optional[str]",
        "The password is required. The password is in 1Password. Password: 1Password",
        "password: bcrypt-hashed",
        "password: /run/secrets/db1",
        "PWD=/home/me/src2",
        "DB_PASSWORD=changeme",
        "api_key: YOUR_API_KEY_1",
        "api_key: sk-" + "x" * 40,
        "api_key: Zq7vT2mXk9LpR4…",
        "AKIA" + "IOSFODNN7EXAMPLE",
        "postgres://user:password@localhost:5432/db",
        "Bearer authentication-scheme",
        f"cache key: {RANDOM}, next_page_token: {RANDOM}",
        f"https://ci.test/badge.svg?token={RANDOM}",
        "max_tokens: 4096, token: 2031-01-02T03:04:05Z, first pass: 120ms-flat",
        "commit " + "9f3c1e7a" * 5 + " id 3f2b8c1e-7a4d-4e9b-8c21-5d6f7a8b9c0d at 1766664399000",
        "4242 4242 4242 4242, 4539 1488 0343 6468, 0.4539148803436467, order id 4539148803436467",
        "The stack takes 5173 5432 6379 8083",
        "Ports in use: 5432 5173 6379 8083",
        "kiln.RemoteSecretKey: k2Settingsbytes,",
        "secret: worker1KubeconfigData",
        "A valid token: `DEPLOY-prod-20310102-093000`",
        "FAIL:auth.token:status_code=401",
        "GB34 BUKB 2020 1555 5555 55, SSN 123-45-6789",
        "-----BEGIN " + "PRIVATE KEY-----\n...\n-----END " + "PRIVATE KEY-----",
    ],
)
def test_no_secret(text: str) -> None:
    assert find_secrets(text) == []


def test_a_jwt_is_found_although_none_of_its_parts_is_long():
    token = "eyJ" + "hbGc9Qz7" + ".eyJ" + "zdW8" + ".Vb7qLm2Zx9"
    assert [secret.category for secret in find_secrets(f"Use {token} for now.")] == ["JWT"]
