"""Arguments that several operations share."""

from typing import Annotated

from memls.model.arguments import PEOPLE, Argument, ForAgents

_ENTRY_HELP = ForAgents(help="An entry's path, file name or `name`.")

EntryName = Annotated[str, Argument("The entry.", "entry", is_positional=True, for_agents=_ENTRY_HELP)]
EntryNames = Annotated[
    tuple[str, ...],
    Argument(
        "One entry, or several of one store. All are changed, or none.",
        "entry",
        is_positional=True,
        for_agents=ForAgents(help="An entry's path, file name or `name`, or a list of several in one store."),
    ),
]
Reason = Annotated[str, Argument("Why. It is recorded with the change.", for_agents=ForAgents(is_required=True))]
Title = Annotated[str, Argument("The title.")]
Topic = Annotated[
    str,
    Argument(
        "The folder to file it in.",
        for_agents=ForAgents(help="The folder to file it in. Prefer one of the store's `topics`."),
    ),
]
SchemaNode = Annotated[str, Argument("In a base: the schema node, such as pkg/lint/cli.", metavar="PATH")]
Body = Annotated[
    str,
    Argument(
        "Markdown to use as the text.",
        "markdown",
        for_agents=ForAgents(help="Your prose in Markdown, with no metadata. Its links must resolve."),
    ),
]
Into = Annotated[str, Argument("An existing article to add the source to.", "entry", metavar="ARTICLE")]
NoWriter = Annotated[bool, Argument("Write a draft even if a writer is configured.", callers=PEOPLE)]
AllowPersonal = Annotated[bool, Argument("Confirm personal data for a shared store.", callers=PEOPLE)]
Skip = Annotated[
    tuple[str, ...], Argument("Leave out an item of the preview by its id, or a kind of item.", metavar="ITEM")
]
Everywhere = Annotated[bool, Argument("Every store in reach, the home tier's too.", callers=PEOPLE)]
AllProjects = Annotated[bool, Argument("Also the memory that agents keep of every project.", callers=("terminal",))]
Origin = Annotated[
    str,
    Argument(
        "Where it comes from. Default: user-stated.",
        for_agents=ForAgents(
            help="`user-stated` only if the user said it; else a URL, a file or `inferred`.", default="inferred"
        ),
    ),
]
Replace = Annotated[bool, Argument("Put the body's sections in place of the article's sections of the same heading.")]
Section = Annotated[
    str,
    Argument("Make the body all that this one section of the article says.", metavar="HEADING", callers=PEOPLE),
]
Harmless = Annotated[
    bool, Argument("You have read the source, and it only mentions a marker's words.", callers=("editor",))
]
Reviewer = Annotated[str, Argument("Who has found it harmless.", callers=("editor",))]
Fields = Annotated[
    tuple[str, ...],
    Argument(
        "A field of the page, such as tags=clay,glaze.",
        metavar="KEY=VALUE",
        aliases=("field",),
        for_agents=ForAgents(
            help="Fields of the page, each as `key=value`. The result's `left_out` names those it lacks."
        ),
    ),
]
Revise = Annotated[
    bool, Argument("Have your writer also correct the related pages, in the same change.", callers=PEOPLE)
]
Revisions = Annotated[
    tuple[str, ...],
    Argument(
        "Corrections to other pages, in the same change. Each has the page's name on its first line, and then the "
        "sections that replace those of the same heading.",
        "verbatim",
        callers=("agent",),
    ),
]
