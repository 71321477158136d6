"""A note that is committed with the code, which then changes."""


def drift_after(project, note, before, after):
    """The messages of `code-drift`, without their help."""
    project.commit({"CLAUDE.md": f"{note}\n", **before})
    project.commit(after)
    return [each["message"].partition(". Check")[0] for each in project.check("--select code-drift")]


def corrected(project):
    project.run("check --select code-drift --fix --unsafe-fixes")
    return project.read("CLAUDE.md").removesuffix("\n")
