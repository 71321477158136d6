"""A note that cites code, and a prompt on its subject."""

PROMPT = "switch the glaze to tenmoku for the next firing"
BODY = "Use celadon and never tenmoku, which ran off the pots. The recipe is in `src/glaze.py`, as `mix_glaze`.\n"


def note(name, description, body, kind="project", more=""):
    return f"---\nname: {name}\ndescription: {description}\ntype: {kind}\n{more}---\n{body}"


GLAZE = note("glaze", "Celadon was chosen over tenmoku", BODY, "feedback")
CODE = {"src/glaze.py": "def mix_glaze():\n    return 1\n", "src/wheel.py": "def spin_wheel():\n    return 1\n"}
