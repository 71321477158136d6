"""The shapes of tokens that have a prefix of their own, by category. Lengths are lower bounds where formats vary."""

_URL_SAFE = "[A-Za-z0-9_-]"
_ALNUM = "[A-Za-z0-9]"
_BASE64 = "[A-Za-z0-9+/]"
_HEX = "[0-9a-f]"

SHAPES = {
    "JWT": (rf"eyJ{_URL_SAFE}{{8,512}}+\.eyJ{_URL_SAFE}{{4,}}+\.{_URL_SAFE}{{10,}}+",),
    "API key": (
        rf"sk-(?:ant|proj|svcacct|admin|or|lf)-{_URL_SAFE}{{20,}}+",  # Anthropic, OpenAI, OpenRouter, Langfuse
        rf"sk-{_ALNUM}{{20,}}+",
        rf"[sr]k_(?:live|test|prod)_{_ALNUM}{{16,}}+|whsec_{_ALNUM}{{24,}}+",  # Stripe
        r"A(?:KIA|SIA|BIA|CCA)[A-Z0-9]{16}",  # AWS
        rf"ABSK{_BASE64}{{100,}}+=*+|bedrock-api-key-{_BASE64}{{28,}}+=*+",  # Amazon Bedrock
        rf"AIza{_URL_SAFE}{{35}}|GOCSPX-{_URL_SAFE}{{24,}}+",  # Google
        rf"LTAI{_ALNUM}{{20}}",  # Alibaba Cloud
        rf"SG\.{_URL_SAFE}{{20,24}}\.{_URL_SAFE}{{39,}}+",  # SendGrid
        rf"xkeysib-{_HEX}{{64}}-{_ALNUM}{{16}}",  # Brevo
        rf"(?:gsk_|xai-|pplx-|r8_|csk-){_ALNUM}{{32,}}+",  # Groq, xAI, Perplexity, Replicate, Cerebras
        rf"(?:lin_api_|tvly-(?:dev-|prod-)?|pnu_|AKCp){_ALNUM}{{32,}}+",  # Linear, Tavily, Prefect, Artifactory
        rf"(?:nvapi-|pcsk_|HRKU-|sb_secret_){_URL_SAFE}{{30,}}+",  # NVIDIA, Pinecone, Heroku, Supabase
        rf"lsv2_(?:pt|sk)_{_HEX}{{32}}_{_HEX}{{10}}",  # LangSmith
        rf"PMAK-{_HEX}{{24}}-{_HEX}{{34}}",  # Postman
        rf"SK{_HEX}{{32}}",  # Twilio
    ),
    "token": (
        rf"gh[pousr]_{_ALNUM}{{30,}}+|github_pat_[A-Za-z0-9_]{{40,}}+",
        # GitLab. Newer tokens end in a version and a checksum, after dots.
        rf"gl(?:pat|rt|dt|ptt|cbt|ft|ffct|imt|oas|soat|agent)-{_URL_SAFE}{{20,}}+(?:\.[0-9a-z]{{2}}\.?[0-9a-z]{{7,9}})?",
        r"(?:xox[abeoprs]|xapp)-[0-9]++-[A-Za-z0-9-]{10,}+(?<!-)",  # Slack
        rf"(?:npm|hf|ntn|sbp)_{_ALNUM}{{30,}}+",  # npm, Hugging Face, Notion, Supabase
        rf"(?:shp(?:at|ss|ca|pa)|do[opr]_v1|rubygems|sntryu)_{_ALNUM}{{30,}}+",  # Shopify, DigitalOcean, Sentry
        rf"(?:pypi-AgE|dckr_pat_|ya29\.|hv[sb]\.){_URL_SAFE}{{24,}}+",  # PyPI, Docker, Google OAuth, Vault
        rf"(?:sq0atp-|sq0csp-|figd_){_URL_SAFE}{{22,}}+",  # Square, Figma
        rf"(?:fo1_|sha256~){_URL_SAFE}{{43}}",  # Fly.io, OpenShift
        rf"pscale_(?:tkn|oauth|pw)_{_URL_SAFE}{{32,}}+",  # PlanetScale
        rf"(?:glc_|fm2_|fm1[ar]_|ops_eyJ){_BASE64}{{32,}}+=*+",  # Grafana Cloud, Fly.io, 1Password
        rf"glsa_{_ALNUM}{{32}}_{_HEX}{{8}}",  # Grafana
        rf"sntrys_eyJ{_BASE64}{{20,}}+=*+_{_BASE64}{{43}}",  # Sentry
        rf"ATATT3{_URL_SAFE}{{100,}}+(?:=[0-9A-F]{{8}})?",  # Atlassian
        rf"EAA[CM]{_ALNUM}{{100,}}+",  # Meta
        rf"dapi{_HEX}{{32}}(?:-[0-9])?|pul-{_HEX}{{40}}",  # Databricks, Pulumi
        rf"sgp_(?:{_HEX}{{16}}_|local_)?{_HEX}{{40}}",  # Sourcegraph
        rf"pat{_ALNUM}{{14}}\.{_HEX}{{64}}",  # Airtable
        rf"dp\.(?:pt|ct|sa|st)\.(?:[a-z0-9_-]{{2,35}}\.)?{_ALNUM}{{40,}}+",  # Doppler
        rf"dt0c01\.{_ALNUM}{{24}}\.{_ALNUM}{{64}}",  # Dynatrace
        rf"tskey-[a-z]{{3,8}}-{_ALNUM}{{8,20}}-{_ALNUM}{{20,}}+",  # Tailscale
        rf"{_ALNUM}{{14}}\.atlasv1\.{_URL_SAFE}{{60,}}+",  # HCP Terraform
        rf"[0-9]{{8,10}}:AA{_URL_SAFE}{{33}}",  # Telegram
        rf"(?<=hooks\.slack\.com/services/)T[A-Z0-9]++/B[A-Z0-9]++/{_ALNUM}{{20,}}+",
        rf"(?<=/api/webhooks/)[0-9]{{17,20}}/{_URL_SAFE}{{60,}}+",  # Discord
    ),
    "secret": (
        rf"{_URL_SAFE}{{3}}[0-9]Q~[A-Za-z0-9_.~-]{{31,34}}",  # Microsoft Entra
        r"A3-[A-Z0-9]{6}-[A-Z0-9]{6}-?[A-Z0-9]{5}(?:-[A-Z0-9]{5}){3}",  # 1Password
    ),
    "private key": (r"AGE-SECRET-KEY-1[A-Z0-9]{58}",),
}
