"""The `memls` command."""

import gc
import os
import sys


def _hooked_agent() -> str:
    """The agent whose call this is, if the command line asks for the hook and nothing else."""
    match sys.argv[1:]:
        case ["hook"]:
            return "claude"
        case ["hook", "--agent", name]:
            from memls.agents import HOOKS

            return name if name in HOOKS else ""
    return ""


def main() -> None:
    # Importing makes no garbage, and neither does exiting need a search for some.
    gc.disable()
    # The hook runs before every write and shell command of an agent, so it skips even the command-line library.
    if agent := _hooked_agent():
        from memls.hook.protocol import serve

        status = serve(agent)
        # Unloading the modules would take a twentieth of its time, and it leaves nothing open.
        sys.stdout.flush()
        os._exit(status)
    from memls.frontends.cli.main import run

    gc.freeze()
    gc.enable()
    status = run()
    gc.freeze()
    raise SystemExit(status)


if __name__ == "__main__":
    main()
