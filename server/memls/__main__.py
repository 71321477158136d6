"""The `memls` command."""

import sys


def main() -> None:
    # The hook runs before every write that an agent makes, so it skips even the command-line library.
    if sys.argv[1:] == ["hook"]:
        from memls.agents.hook import serve

        raise SystemExit(serve())
    from memls.cli.main import run

    raise SystemExit(run())


if __name__ == "__main__":
    main()
