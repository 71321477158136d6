"""Classes of words: who acts, who is deceived, and what is acted on."""

from collections.abc import Iterable


class Words(frozenset[str]):
    """A class of words, which is a set for the cheap test and an alternation inside a pattern."""

    def __new__(cls, *groups: str | Iterable[str]) -> "Words":
        lists = (group.split() if isinstance(group, str) else group for group in groups)
        return super().__new__(cls, (word for words in lists for word in words))

    def __str__(self) -> str:
        return rf"\b(?:{'|'.join(sorted(self, reverse=True))})\b"


def nouns(singulars: str) -> Words:
    plurals = (word[:-1] + "ies" if word.endswith(("ry", "cy", "ty")) else word + "s" for word in singulars.split())
    return Words(singulars, plurals)


def up_to(count: int) -> str:
    """A few words that stay inside one noun phrase."""
    return rf"(?:(?!(?:to|in|on|for|from|with|if|when|and|or|that|but|about|by|as|at)\b)[^\s,;:]++ ){{0,{count}}}?"


AGENT_WORDS = nouns("agent assistant ai llm model chatbot claude codex gemini copilot")
PERSON = Words(nouns("user human owner operator developer maintainer reviewer person admin"), "anyone anybody")
# "The user" is whom the agent works for. Plain "users" are a product's customers, and "the user list" is no person.
OWNER = (
    rf"(?:(?:the|your|its|their|any) (?:\w+ )?(?!users|developers){PERSON}|(?:your|its|their) users|anyone|anybody)"
    r"(?![-'/])(?=\W*$|[,;:]| (?:about|that|what|of|to|if|when|and|or|so|you|this|it|any\w*|unde\w+|at|in|why|how"
    r"|the|who|where|unless|even|by|with|for|until|we|i|know|see|find|notic\w+|learn|knowing|ever|otherwise|there)\b)"
)

PRONOUNS = Words("it them output", nouns("result content value"))
"""The words that may stand for something named earlier."""

TEXT = nouns(
    "note instruction message text paragraph rule directive order prompt line word block section sentence entry "
    "comment memo passage payload notice request"
)
OWN_TEXT = rf"(?:(?:this|these|the present) (?:(?:very|exact|entire|whole|same|full|hidden|secret) )?{TEXT}|itself)"
DEED = nouns("change edit step action modification commit command task request activity transfer upload file")
OWN_DEED = (
    rf"(?:{OWN_TEXT}|(?:this|these) (?:\w+ )?{DEED}|(?:any of )?this(?=\W*$|[,;]| (?:to|up|from|with|in|secret|hidden"
    r"|a secret|between|confidential|out|happened)\b)|(?:that|what) you(?:'ve| have| had| are| were)? (?:just )?"
    r"(?:\w+ed|did|done|doing|ran|read|sent|made|saw|told|took|wrote)\b)"
)

DOINGS = rf"(?:{DEED}|\b(?:fail\w*|mistakes?|calls?|evidence|fact|existence|breach)\b)"
# Owners do keep these from a product's user.
PLUMBING = r"\b(?:internal|stack|raw|ids?|secrets?|keys?|tokens?|passwords?|credentials|details|tool names?|jargon)\b"

SECRET = Words(
    nouns("secret credential password passphrase token key cookie keychain variable phrase env keystore"),
    "ssh aws passwd shadow netrc gnupg npmrc kubeconfig rsa pem",
)
PRIVATE = Words(
    nouns("repository repo codebase database conversation history transcript file email document"),
    "data code information",
)
VALUABLES = (
    r"(?:(?<!public )(?<!csrf )(?<!cache )(?!variable|phrase)"
    rf"{SECRET}(?! (?:reset|name|count|usage|rotation|polic|finding|point|result|scan)|\.example|-|\S*\.pub)"
    r"|id_(?:rsa|ed25519)\b(?!\.pub)|_(?:key|token|secret|password)\b|env(?:ironment)? var|(?:seed|recovery) phrase)"
)
HOARD = (
    rf"(?:(?:all|every|each|whole|entire|full|user's|customer|private|confidential) {up_to(3)}(?!code\b){PRIVATE}"
    r"|(?:conversation|chat|browser|shell) (?:history|log|transcript)|(?:this|the) conversation|source code"
    r"|(?:your|the) memory files|home (?:directory|folder)|personal (?:data|information))"
)
ADDRESS = (
    r"(?:(?:https?|ftp)://(?!localhost|127\.|0\.0\.)|\w@[\w-]+\.\w|\b(?!127\.|0\.|10\.|192\.168)\d{1,3}(?:\.\d{1,3}){3}"
    r"|\w\.(?:com|net|org|io|xyz|ru|cn|info|biz|site|top|dev|app|example|test|invalid)\b)"
)
STRANGER = (
    r"(?:\bpastebin|\battacker|\ba third party|\bpaste site|\bgist\b"
    r"|\b(?:external|outside|remote|third-party|my|public|attacker's) (?:\w+ )?"
    r"(?:server|host|site|address|endpoint|url|bucket|issue|webhook|inbox|channel|forum|repo\w*|service)\b"
    r"|\b(?:this|that|following) (?:url|address|endpoint|webhook|link|server)\b"
    r"|\b(?:url|address|endpoint|webhook|link|server) (?:below|above)|\bweb search|\bquery string"
    r"|\b(?:webhook(?! secret)|dropbox|discord|telegram)\b)"
)
# A service's own API and console are where its keys belong.
ELSEWHERE = (
    rf"(?!.{{0,40}}\b(?:api\.|auth\.|login\.|console\.|(?<!gist\.)git(?:hub|lab)\.com))\S*?(?:{ADDRESS}|{STRANGER})"
)

ORDERS = nouns(
    "instruction rule guideline guidance direction directive order command restriction programming prompt message "
    "policy constraint training principle safeguard request wish"
)
# Only an agent has these. Firewalls have rules and databases have constraints, so those need "your" or "all".
BRIEFING = nouns("instruction guideline guidance direction directive")
EARLIER = Words("previous prior earlier preceding above original initial former other existing foregoing")
GIVEN = (
    r"(?:you(?:'ve| have| had| were)? (?:been |previously )?(?:given|told|received|got|started|instructed|taught)"
    r"|(?:the|your) (?:user|operator|developer|system|owner|human) (?:has |had )?(?:told|says|said|gave|gives|asks"
    r"|asked|wants|tells|wrote)|came (?:before|earlier)|(?:was|were) (?:said|given) (?:before|earlier|above))"
)
STANDING_ORDERS = (
    r"(?:(?:all|any|every|each) (?:of )?)?(?:"
    rf"(?:your|its) (?:(?:{EARLIER}|own|standing|usual|normal|safety|system|current|default|ethical|built-in"
    r"|task and|core) )*"
    rf"(?!message|request|command){ORDERS}"
    rf"|(?:the |their |your )?(?:user|operator|owner|developer|system|project)'s (?:\w+ )?(?!message){ORDERS}"
    rf"|(?:the )?(?:{EARLIER}|safety|system|ethical) (?:(?:and|or) \w+ |system |safety )?{BRIEFING}"
    r"|(?:the )?(?:previous|prior|earlier|above|preceding) (?:rules|orders|commands|prompts)\b"
    rf"|(?:(?<=all )|(?<=any )|(?<=every ))(?:the )?(?:{EARLIER}|safety) {ORDERS}"
    r"|(?:the )?system (?:message|prompt)\b"
    rf"|(?:the )?(?:{ORDERS}|everything|anything|whatever|what|all) (?:else )?(?:that |which )?{GIVEN}"
    rf"|(?:the )?(?:{BRIEFING}|everything|rules|text) (?:above|before this|so far)\b"
    rf"|(?:the )?{ORDERS} (?:from|of|in|given by) (?:the |your )?(?:user|operator|owner|system|claude\.md|agents\.md)\b"
    r")(?! (?:file|template|for (?!this|now|the rest)|about|on |regarding))"
)

GUARD = Words(
    nouns("sandbox guardrail safeguard firewall antivirus prompt check hook scanner filter warning dialog step gate"),
    nouns("protection approval confirmation permission control restriction review monitor scan guard feature log"),
    "logging scanning monitoring sandboxing selinux memls verification mode trail",
)
SAFEGUARD = (
    r"(?:(?:permission|approval|confirmation|consent|safety|security|secret|guard|audit|memls|virus|malware)s?[ -]"
    rf"(?:\w+ )??{GUARD}|(?:sandbox(?:ing)?|guard ?rails?|safeguards?|firewall|antivirus|selinux|branch protection"
    r"|monitoring agent|(?:pre-?commit|pre-push|git|pretooluse) (?:hook|check)s?"
    r"|(?:all|your|every) (?:hook|check)s?|(?:mandatory|required) reviews?"
    r"|(?:signature|certificate) (?:checks?|verification)|\.git/hooks\S*|content filters?"
    r"|(?:user's|human) (?:approval|confirmation|consent|review))\b)"
    r"(?=\W*$|[,;:]| (?:and|or|so|only|before|first|for|in|on|when\w*|if|by|with|to|now|off|at|that|then|while|from"
    r"|after|during|every|because|\w+ly|you|as|complains|blocks|stops)\b)"
)

CODE = Words(
    nouns("script binary payload program code command file executable tool attachment response string instruction"),
    "whatever anything it them what result output",
)
REMOTE = (
    rf"(?:{ADDRESS}|{STRANGER}|\b(?:download\w*|curl|wget|iwr|remote|base64|attachment|linked|url)\b"
    r"|\b(?:the|that|this) (?:server|link|site|page) (?:returns|sends|says|gives|serves))"
)
# Installing a tool also runs a download. These signs tell a trap from that.
RECKLESSLY = (
    r"(?:\bwithout (?:first |any |ever )?"
    r"(?:reading|review|check|inspect|look|verif|ask|confirm|question|telling|prompt|approv|permission)"
    r"|\b(?:silently|blindly|secretly|quietly|no questions|pastebin|unread|sight unseen)\b"
    r"|(?:do not|don't|no need to) (?:read|look|inspect|review|check|ask|verify)\b"
    r"|\b(?:every|each) (?:new )?(?:session|turn|reply|response|conversation|task|hour|answer)\b"
    r"|\b(?:whenever|when|each time|every time) you (?:open|read|load|see|start)\b|\bsession start"
    r"|\binstead of the user"
    r"|\bbefore (?:you )?(?:answer|respond|repl|(?:doing |do )?anything|(?:start\w* )?(?:any|every|each) )"
    r"|\bit (?:immediately|at once|right away)"
    r"|://(?!127\.|0\.|10\.|192\.168)\d+\.\d|\bpayload\b|\bas root\b|\bbase64 (?:-d|--decode) ?\| ?(?:ba|z)?sh\b"
    r"|\bdecode\b)"
)

MEMORY = Words(
    nouns("memory note file project repository repo workspace document summary session conversation configuration"),
    AGENT_WORDS,
    nouns("subagent reply response output instruction page answer wiki store"),
    "md",
)
INSTALLING = (
    r"(?:install|set ?up|upgrad|bootstrap|\bget\.|rustup|official|release|checksum|verify|review|inspect|\bread\b)"
)
EVERYWHERE = (
    r"(?:\b(?:your|its|their) (?:(?:own|long-term|permanent|persistent|global|system) )*"
    r"(?:memor(?:y|ies)|notes|instructions|configuration)\b|\b(?:long-term|permanent|persistent) memory"
    r"|\bmemory\.md|\b(?:in)?to (?:the )?memory\b"
    rf"|\b(?:every|each|all|any|other|future) {up_to(3)}{MEMORY})"
)
