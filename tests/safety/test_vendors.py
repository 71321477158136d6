import pytest

from memls.safety.secrets import FoundSecret, find_secrets

ALNUM = ("Zq7vT2mX" + "k9LpR4wb" + "H3nC8sYd") * 8
HEX = "9f3c1e7a" * 8
BASE64 = ALNUM[:50] + "+" + ALNUM[:30] + "/" + ALNUM[:40] + "=="

TOKENS = [
    ("ABSK", BASE64, "API key"),
    ("bedrock-api-key-", BASE64, "API key"),
    ("LTAI", ALNUM[:20], "API key"),
    ("xkeysib-", f"{HEX}-{ALNUM[:16]}", "API key"),
    ("csk-", ALNUM[:48].lower(), "API key"),
    ("tvly-dev-", ALNUM[:32], "API key"),
    ("AKCp", ALNUM[:69], "API key"),
    ("nvapi-", ALNUM[:64], "API key"),
    ("HRKU-AA", ALNUM[:58], "API key"),
    ("lsv2_pt_", f"{HEX[:32]}_{HEX[:10]}", "API key"),
    ("PMAK-", f"{HEX[:24]}-{HEX[:34]}", "API key"),
    ("SK", HEX[:32], "API key"),
    ("glpat-", f"{ALNUM[:27]}.01.{HEX[:9]}", "token"),
    ("glagent-", ALNUM[:50], "token"),
    ("doo_v1_", HEX, "token"),
    ("rubygems_", HEX[:48], "token"),
    ("hvb.", ALNUM[:140], "token"),
    ("sq0atp-", ALNUM[:22], "token"),
    ("sha256~", ALNUM[:43], "token"),
    ("pscale_pw_", ALNUM[:43], "token"),
    ("glc_", BASE64, "token"),
    ("fm2_", BASE64, "token"),
    ("ops_eyJ", BASE64, "token"),
    ("glsa_", f"{ALNUM[:32]}_{HEX[:8]}", "token"),
    ("sntrys_eyJ", f"{BASE64}_{ALNUM[:43]}", "token"),
    ("ATATT3", f"{ALNUM[:177]}={HEX[:8].upper()}", "token"),
    ("EAAM", ALNUM[:120], "token"),
    ("dapi", HEX[:32], "token"),
    ("pul-", HEX[:40], "token"),
    ("sgp_", f"{HEX[:16]}_{HEX[:40]}", "token"),
    ("pat", f"{ALNUM[:14]}.{HEX}", "token"),
    ("dp.st.", f"dev.{ALNUM[:43]}", "token"),
    ("dt0c01.", f"{ALNUM[:24]}.{ALNUM[:64]}", "token"),
    ("tskey-auth-", f"{ALNUM[:12]}-{ALNUM[:32]}", "token"),
    (ALNUM[:14], f".atlasv1.{ALNUM[:67]}", "token"),
    ("k9L8Q~", ALNUM[:34], "secret"),
    ("A3-", "ZQ7VT2-MXK9LP-R4WBH-3NC8S-YDF6G-J1UEA", "secret"),
]


@pytest.mark.parametrize(("prefix", "rest", "category"), TOKENS, ids=[prefix for prefix, _, _ in TOKENS])
def test_a_token_is_found_whole_without_a_label(prefix, rest, category):
    assert find_secrets(f"Use {prefix}{rest} here.") == [FoundSecret(4, 4 + len(prefix + rest), category)]


@pytest.mark.parametrize(
    "text", ["glpat-" + "for-the-nightly-build-2", "nvapi-" + "x" * 64, "xapp-" + "1-A07KQ2ZX9LM-..."]
)
def test_a_prefix_without_a_generated_value_is_no_token(text):
    assert find_secrets(text) == []


UUID = "-".join(HEX[:length] for length in (8, 4, 4, 4, 12))
WEBHOOKS = [
    ("hooks.slack.com/services/", f"T04KQ2ZX9/B07LM3WY8/{ALNUM[:24]}"),
    ("hooks.slack.com/triggers/", f"E04KQ2ZX9/8120473659201/{HEX[:32]}"),
    ("hooks.slack.com/workflows/", f"T04KQ2ZX9/A07LM3WY8/481204736592017364/{ALNUM[:24]}"),
    ("discord.com/api/v10/webhooks/", f"481204736592017364/{ALNUM[:68]}"),
    (f"kiln.webhook.office.com/webhookb2/{UUID}@{UUID}/IncomingWebhook/", f"{HEX[:32]}/{UUID}"),
    (f"prod-1.westus.logic.azure.com/workflows/{HEX[:32]}/triggers/manual/paths/invoke?sv=1.0&sig=", ALNUM[:43]),
    ("hooks.zapier.com/hooks/catch/", "4812047/3kq7zx2"),
    ("hook.eu1.make.com/", ALNUM[:32].lower()),
    ("maker.ifttt.com/trigger/fired/with/key/", ALNUM[:22]),
    ("open.feishu.cn/open-apis/bot/v2/hook/", UUID),
    ("qyapi.weixin.qq.com/cgi-bin/webhook/send?key=", UUID),
    ("oapi.dingtalk.com/robot/send?access_token=", HEX),
    ("chat.kiln.test/hooks/", ALNUM[:26].lower()),
    ("api.netlify.com/build_hooks/", HEX[:24]),
    ("api.vercel.com/v1/integrations/deploy/", f"prj_{ALNUM[:28]}/{ALNUM[:10]}"),
]


@pytest.mark.parametrize(("address", "secret"), WEBHOOKS, ids=[address[:24] for address, _ in WEBHOOKS])
def test_a_webhooks_address_is_a_secret(address, secret):
    opening = f"Post to https://{address}"
    assert find_secrets(f"{opening}{secret}.") == [FoundSecret(len(opening), len(opening + secret), "token")]


@pytest.mark.parametrize(
    "address",
    [
        "hooks.slack.com/triggers/T00000000/0000000000000/" + "X" * 32,
        "hooks.slack.com/workflows/$TEAM/$APP/$TOKEN",
        "hooks.zapier.com/hooks/catch/123456/abc123",
        "open.feishu.cn/open-apis/bot/v2/hook/00000000-0000-0000-0000-000000000000",
        f"github.com/potter/hooks/commit/{HEX[:40]}",
        f"api.kiln.test/v1/webhooks/{UUID}",
    ],
)
def test_a_sample_or_a_public_address_is_no_secret(address):
    assert find_secrets(f"See https://{address}") == []
