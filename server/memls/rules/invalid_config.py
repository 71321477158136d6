from memls.rules.rule import Rule


class InvalidConfig(Rule):
    """`.memls.toml` or `.mem.yaml` is not valid.

    The part that is wrong is ignored, and the rest still applies. A repository's configuration also may not lower
    a safety rule.

        version: 2
    """

    name = "invalid-config"
    level = "error"
    # Reported while configuration is read, before any store exists.
    roles = ()
    safety = True
