"""The `memls` command."""


def main() -> None:
    from memls.cli.main import run

    raise SystemExit(run())


if __name__ == "__main__":
    main()
