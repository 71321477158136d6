"""The `memls` command."""

import gc
import os
import sys

_HOOK_COMMANDS: dict[tuple[str, ...], str] = {
    ("hook",): "claude",
    **{("hook", "--agent", agent): agent for agent in ("claude", "codex", "gemini", "cursor")},
}


def main() -> None:
    # The hook runs before every write and shell command of an agent, so it skips even the command-line library.
    if agent := _HOOK_COMMANDS.get(tuple(sys.argv[1:])):
        from memls.hook.protocol import serve

        status = serve(agent)
        # Unloading the modules would take a twentieth of its time, and it leaves nothing open.
        sys.stdout.flush()
        os._exit(status)
    # Importing makes no garbage, and neither does exiting need a search for some.
    gc.disable()
    from memls.frontends.cli.main import run

    gc.freeze()
    gc.enable()
    status = run()
    gc.freeze()
    raise SystemExit(status)


if __name__ == "__main__":
    main()
