"""The `memls` command."""

import gc
import os
import sys


def main() -> None:
    # The hook runs before every write that an agent makes, so it skips even the command-line library.
    if sys.argv[1:] == ["hook"]:
        from memls.frontends.hook.protocol import serve

        status = serve()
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
