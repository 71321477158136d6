import pytest

from memls.safety.secrets import FoundSecret, find_secrets, mask_secrets

COMPLEX = "Gl4ze!Raku58"
RANDOM = "Hq72xWd9Ks3m"
SIMPLE = "Stoneware31"

ANY_PASSWORD = [
    "Log in to staging as `potter`/`§`.",
    "Log in as potter / § and open the shop.",
    "Sign in with potter@kiln.test:§",
    "The credentials are `potter`:`§`",
    "password for the shop: §",
    "admin creds (`admin`/`§`)",
    "user: potter, pass: §",
    "Seeded users all get the pw `§`.",
    "DB_PW=§",
    "Connect as potter with password § and retry.",
    "The password was changed to § on Friday.",
    "The password for `potter` is §.",
    "Password — §",
    "`§` is the password.",
    "Use § as the admin password for now.",
    "<password>§</password>",
    "${DB_PASSWORD:-§}",
    "CREATE USER potter IDENTIFIED BY '§';",
    "curl -s https://kiln.test \\\n  -u potter:§",
    "curl --user 'potter:§' https://kiln.test",
    "mysql -h db -u potter -p§ shop",
    "sshpass -p '§' ssh kiln",
    "docker login -u potter -p § kiln.test",
    "redis-cli -a § ping",
    "smbclient //kiln/shelf -U potter%§",
    "rpcclient --user='potter%§' kiln",
    "| Host | User | Pass |\n| --- | --- | --- |\n| kiln | potter | § |\n",
    "**Pass** | Login\r\n-- | --\r\n§ | potter\r\n",
    "| User | Password | Role |\n| --- | --- | --- |\n| ada | none | kiln42x |\n| potter | § | admin |\n",
    "User | **Password**\r\n:-- | --\r\npotter | `§` (temporary)\r\n",
    "| 账号 | 密码 |\n|---|---|\n| potter | § |",
    "测试库密码：§",
    "密码是§请勿外传",
    "账号：potter/§",
    "パスワードは「§」です",
    "비밀번호는 §입니다",
    "Пароль от базы: §",
    "Пароль администратора: §",
    "默认密码改为 §",
    "Password for staging (potter): §",
    "Вход с паролем §",
    "Das Passwort für den Server lautet §.",
    "Adminkennwort: §",
    "Mot de passe\u00a0: §",
    "La contraseña es §",
    "A senha do banco é §",
    "ŞİFRE: §",
    "Mật khẩu: §",
    "كلمة المرور: §",
    "पासवर्ड: §",
    "password：§",
]
CASES = [(template, value) for template in ANY_PASSWORD for value in (COMPLEX, RANDOM, SIMPLE)] + [
    ("The password set by the seed script (`§`) works.", RANDOM),
    ("Staging password:\n\n```\n§\n```", RANDOM),
    ("密码已经改成了§", RANDOM),
    ("The volume keeps its first password. The health check reads `.env` = `§`.", COMPLEX),
    ("Seeded: `clerk`/`§` (Clerk)", COMPLEX),
    ("The admin gets in with `§`.", COMPLEX),
    ("Log in as potter with § on the tablet.", COMPLEX),
    ("http -u potter:§ kiln.test", COMPLEX),
    ("Run `ADMIN_PASSWORD=§` first.", "ChangeMe_Kiln#73x"),
    ("The shop starts with `§`.", "Stoneware#2031"),
    ("password: §", "СинийКувшин5307"),
    ("password: §", "Πηλός2031!"),
    ("كلمة المرور: §", "فخارأزرق٥٣٠٧"),
    ("Try `potter:§`.", COMPLEX),
    ("Login: potter / §", "Kiln-Fire-2031"),
    ("Username `potter`, password `§`", "blue-kiln-river-42"),
    ('passphrase: "§"', "copper kiln river lantern"),
    ("密码：§", "青花瓷窑5307"),
    ("Enter password: `§`", "earthenware"),
    ("Log in with the password `§`.", "earthenware"),
    ("curl -u potter:§ kiln.test", "earthenware"),
    ("smbclient -L kiln -U potter%§", "earthenware"),
    ("./mount-shelf -U potter%§", COMPLEX),
    ("| Host | Pass |\n|---|---|\n| kiln | § |", COMPLEX),
    ("| Host | Pass |\n|---|---|\n| kiln | § |", RANDOM),
    ("Staging: potter / §", COMPLEX),
    ("- shop (potter:§)", COMPLEX),
    ("Try potter@kiln.test/§.", COMPLEX),
    ('password = "§"', "гончарныйкруг"),
    ("DB_PASSWORD=§", "κεραμικός"),
    ("Пароль: `§`", "гончарныйкруг"),
    ('Shop(user="shop-user", password="§")', "shop-Hq72xWd9"),
    ('Shop(user="shop-user", password="§")', "ShopPass2031"),
    ('Shop(user="shop-user", password="§")', "lantern-pass"),
    ('The earthenware shop has password="§"', "earthenware"),
]


@pytest.mark.parametrize(("template", "value"), CASES)
def test_a_password_is_found_as_people_write_it(template, value):
    start, text = template.index("§"), template.replace("§", value)
    assert find_secrets(text) == [FoundSecret(start, start + len(value), "password")]
    assert find_secrets(mask_secrets(text)) == []
    assert find_secrets(template.replace("§", "[REDACTED]")) == []


@pytest.mark.parametrize("opening", ["Credentials: potter:", "user/password: potter/", "账号/密码：potter/"])
@pytest.mark.parametrize("value", [COMPLEX, RANDOM, SIMPLE])
def test_a_pair_after_a_label_has_its_password_masked(opening, value):
    assert mask_secrets(opening + value).endswith("*" * len(value))


@pytest.mark.parametrize(
    ("label", "category"), [("API密钥：", "secret"), ("Токен: ", "token"), ("APIキー：", "API key")]
)
def test_other_secrets_have_translated_labels_too(label, category):
    assert [secret.category for secret in find_secrets(label + RANDOM)] == [category]


@pytest.mark.parametrize(
    "text",
    [
        "The login page is in `src/Login2fa.tsx`, on localhost:8080123 and image node:bookworm20.",
        "Login was fixed on feature/ticket4821.",
        "The credentials live in secrets/staging2031.",
        "Log in as `potter`/`$POTTER_PASSWORD`.",
        "The password reset broke in 9f3c1e7a, see `Accounts#4821` and `Forms@18`.",
        "The password form is `ResetForm2Step`, in `Form.tsx#L10-L20`.",
        f"The password hash is `{RANDOM}`.",
        f"Reset the password. The video is `{RANDOM}`.",
        f"Passwordless entry, build {RANDOM}",
        "The user totals are in `Sheet1!B12`.",
        "They stole the passwords of the Potter&#x27;s guild.",
        "Rules breed patterns (Password1!, Summer1!).",
        "Mount the secret: default/ingress2031",
        "Rows are identified by `shard2031`. MDP: GridWorld25",
        "Password policy: strict2031",
        "Hash with password `argon2id`, then see password `PROJ-4821`.",
        "Keycloak26 is the password store.",
        "password PROJ-4821 is open",
        "password: `bcrypt`",
        "| password | `citext` |",
        "Password: user1Password",
        "password: admin2Input,\n",
        "ADMIN_PASSWORD=changeme_before_launch",
        "ADMIN_PASSWORD=ChangeMe123!",
        "pw = sync_playwright().start()",
        "docker run -u app:group1001 -p 8080:8080 kiln",
        "date -u +%H:%M:%S",
        "curl -u potter:$TOKEN kiln.test",
        "mysql -u potter -p shop2031",
        "docker login kiln.test && mkdir -p build2031",
        "| User | Password policy |\n|---|---|\n| potter | strict2031 |",
        "| User | Password |\n|---|---|\n| potter | in the vault |\n\n| Host | Name |\n|---|---|\n| a | kiln2031x |",
        "密码：至少8位，不超过128位",
        "密码：长度不超过128",
        "密码是32位的随机字符串",
        "密码使用SHA256加密",
        "パスワードは8文字以上",
        "비밀번호는 8자 이상",
        "Пароль: 12-значный",
        "Пароль: обязателен",
        "Passwort: geändert",
        "A resenha: capitulo12",
        'Shop(\n    username="shop-user",\n    password="shop-pass",\n)',
        'Glaze(host="glaze.test", password="myGlazePwd")',
        "KILN_USER=potter\nKILN_PASSWORD=kilnsecret",
        "KILN_USER=potter\nKILN_PASSWORD=potter",
        'mailer:\n  password: "mailer_pass123"',
        "amqp://shop-user:shop-pass@kiln.test",
        "curl -u potter:potterpass kiln.test",
        'password: "Пароль"',
        "DB_PASSWORD=вашпароль",
        'password: "不能是空白字符"',
        "smbclient -U potter%$SHELF_PASSWORD //kiln/shelf",
        "psql -U potter shop",
        "| Suite | Pass | Fail |\n|---|---|---|\n| kiln | 120431 | 2 |\n| shop | build2031 | 0 |",
        "| User | First pass |\n|---|---|\n| potter | draft2031 |",
        "See potter/kiln#PR-4821, actions/Setup2Go@v4 and node:bookworm20.",
    ],
)
def test_talk_of_passwords_is_no_secret(text):
    assert find_secrets(text) == []


def test_a_copy_of_a_password_does_not_make_it_a_sample():
    assert len(find_secrets('password="lantern-pass"\nold_password="lantern-pass"')) == 2


def test_a_slug_with_a_price_in_a_list_is_no_password():
    assert find_secrets("Read today: agents / oven-raises-$4B-valuation and more.\n") == []
