"""The shapes of tokens that have a prefix of their own, by category. Lengths are lower bounds where formats vary."""

import re
from typing import NamedTuple

_URL_SAFE = "[A-Za-z0-9_-]"
_ALNUM = "[A-Za-z0-9]"
_BASE64 = "[A-Za-z0-9+/]"
_HEX = "[0-9a-f]"


class Shape(NamedTuple):
    signs: list[str]
    """Every token of this shape holds one of these strings, so a text without them is not searched."""
    pattern: str


def _shape(signs: str, rest: str, before: str = "") -> Shape:
    return Shape(signs.split(), f"{before}(?:{'|'.join(map(re.escape, signs.split()))}){rest}")


SHAPES = {
    "JWT": (_shape("eyJ", rf"{_URL_SAFE}{{8,512}}+\.eyJ{_URL_SAFE}{{4,}}+\.{_URL_SAFE}{{10,}}+"),),
    "API key": (
        # Anthropic, OpenAI, OpenRouter, Langfuse
        _shape("sk-", rf"(?:ant|proj|svcacct|admin|or|lf)-{_URL_SAFE}{{20,}}+"),
        _shape("sk-", rf"{_ALNUM}{{20,}}+"),
        _shape("sk_ rk_", rf"(?:live|test|prod)_{_ALNUM}{{16,}}+"),  # Stripe
        _shape("whsec_", rf"{_ALNUM}{{24,}}+"),  # Stripe
        _shape("AKIA ASIA ABIA ACCA", "[A-Z0-9]{16}"),  # AWS
        _shape("ABSK", rf"{_BASE64}{{100,}}+=*+"),  # Amazon Bedrock
        _shape("bedrock-api-key-", rf"{_BASE64}{{28,}}+=*+"),
        _shape("AIza", rf"{_URL_SAFE}{{35}}"),  # Google
        _shape("GOCSPX-", rf"{_URL_SAFE}{{24,}}+"),  # Google
        _shape("LTAI", rf"{_ALNUM}{{20}}"),  # Alibaba Cloud
        _shape("SG.", rf"{_URL_SAFE}{{20,24}}\.{_URL_SAFE}{{39,}}+"),  # SendGrid
        _shape("xkeysib-", rf"{_HEX}{{64}}-{_ALNUM}{{16}}"),  # Brevo
        _shape("gsk_ xai- pplx- r8_ csk-", rf"{_ALNUM}{{32,}}+"),  # Groq, xAI, Perplexity, Replicate, Cerebras
        # Linear, Tavily, Prefect, Artifactory
        _shape("lin_api_ tvly-dev- tvly-prod- tvly- pnu_ AKCp", rf"{_ALNUM}{{32,}}+"),
        _shape("nvapi- pcsk_ HRKU- sb_secret_", rf"{_URL_SAFE}{{30,}}+"),  # NVIDIA, Pinecone, Heroku, Supabase
        _shape("lsv2_pt_ lsv2_sk_", rf"{_HEX}{{32}}_{_HEX}{{10}}"),  # LangSmith
        _shape("PMAK-", rf"{_HEX}{{24}}-{_HEX}{{34}}"),  # Postman
        _shape("SK", rf"{_HEX}{{32}}"),  # Twilio
    ),
    "token": (
        _shape("ghp_ gho_ ghu_ ghs_ ghr_", rf"{_ALNUM}{{30,}}+"),  # GitHub
        _shape("github_pat_", "[A-Za-z0-9_]{40,}+"),
        # GitLab. Newer tokens end in a version and a checksum, after dots.
        _shape(
            "glpat- glrt- gldt- glptt- glcbt- glft- glffct- glimt- gloas- glsoat- glagent-",
            rf"{_URL_SAFE}{{20,}}+(?:\.[0-9a-z]{{2}}\.?[0-9a-z]{{7,9}})?",
        ),
        _shape("xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-", "[0-9]++-[A-Za-z0-9-]{10,}+(?<!-)"),  # Slack
        _shape("npm_ hf_ ntn_ sbp_", rf"{_ALNUM}{{30,}}+"),  # npm, Hugging Face, Notion, Supabase
        # Shopify, DigitalOcean, RubyGems, Sentry
        _shape("shpat_ shpss_ shpca_ shppa_ doo_v1_ dop_v1_ dor_v1_ rubygems_ sntryu_", rf"{_ALNUM}{{30,}}+"),
        _shape("pypi-AgE dckr_pat_ ya29. hvs. hvb.", rf"{_URL_SAFE}{{24,}}+"),  # PyPI, Docker, Google OAuth, Vault
        _shape("sq0atp- sq0csp- figd_", rf"{_URL_SAFE}{{22,}}+"),  # Square, Figma
        _shape("fo1_ sha256~", rf"{_URL_SAFE}{{43}}"),  # Fly.io, OpenShift
        _shape("pscale_tkn_ pscale_oauth_ pscale_pw_", rf"{_URL_SAFE}{{32,}}+"),  # PlanetScale
        _shape("glc_ fm2_ fm1a_ fm1r_ ops_eyJ", rf"{_BASE64}{{32,}}+=*+"),  # Grafana Cloud, Fly.io, 1Password
        _shape("glsa_", rf"{_ALNUM}{{32}}_{_HEX}{{8}}"),  # Grafana
        _shape("sntrys_eyJ", rf"{_BASE64}{{20,}}+=*+_{_BASE64}{{43}}"),  # Sentry
        _shape("ATATT3", rf"{_URL_SAFE}{{100,}}+(?:=[0-9A-F]{{8}})?"),  # Atlassian
        _shape("EAAC EAAM", rf"{_ALNUM}{{100,}}+"),  # Meta
        _shape("dapi", rf"{_HEX}{{32}}(?:-[0-9])?"),  # Databricks
        _shape("pul-", rf"{_HEX}{{40}}"),  # Pulumi
        _shape("sgp_", rf"(?:{_HEX}{{16}}_|local_)?{_HEX}{{40}}"),  # Sourcegraph
        _shape("pat", rf"{_ALNUM}{{14}}\.{_HEX}{{64}}"),  # Airtable
        _shape("dp.pt. dp.ct. dp.sa. dp.st.", rf"(?:[a-z0-9_-]{{2,35}}\.)?{_ALNUM}{{40,}}+"),  # Doppler
        _shape("dt0c01.", rf"{_ALNUM}{{24}}\.{_ALNUM}{{64}}"),  # Dynatrace
        _shape("tskey-", rf"[a-z]{{3,8}}-{_ALNUM}{{8,20}}-{_ALNUM}{{20,}}+"),  # Tailscale
        _shape(".atlasv1.", rf"{_URL_SAFE}{{60,}}+", before=rf"{_ALNUM}{{14}}"),  # HCP Terraform
        _shape(":AA", rf"{_URL_SAFE}{{33}}", before="[0-9]{8,10}"),  # Telegram
    ),
    "secret": (
        _shape("Q~", "[A-Za-z0-9_.~-]{31,34}", before=rf"{_URL_SAFE}{{3}}[0-9]"),  # Microsoft Entra
        _shape("A3-", "[A-Z0-9]{6}-[A-Z0-9]{6}-?[A-Z0-9]{5}(?:-[A-Z0-9]{5}){3}"),  # 1Password
    ),
    "private key": (_shape("AGE-SECRET-KEY-1", "[A-Z0-9]{58}"),),
}
