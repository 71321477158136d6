"""A wiki with a page for each source, one wrong page, and the source that corrects it."""


def page(title, tags, source, body):
    return (
        f"---\ntitle: {title}\ntags: [{tags}]\nsources: [{source}]\nupdated: 2026-11-01\n---\n\n# {title}\n\n{body}\n"
    )


PAGE = "wiki/concepts/kilns.md"
KILNS = page(
    "Kilns",
    "firing",
    "kilns-guide.md",
    "A kiln fires our pots.\n\n## Firing\n\nThe kiln peaks at 1300 degrees.\n\n## Cooling\n\nIt cools overnight.\n\n"
    "## Related\n\n- [[clay]]",
)
NEWS = (
    "# Kiln news\n\nThe studio has measured its kiln again.\n\n## Shelves\n\nThe new shelves came on Monday.\n\n"
    "## Peak\n\nThe kiln peaks at 1240 degrees.\n\nSee [our chart](/chart.html) of each firing.\n"
)
POTTERY = {
    "raw/kilns-guide.md": "# A guide to kilns\n\nOvens for pots.\n",
    "raw/clay-guide.md": "# A guide to clay\n\nClay is wedged before throwing.\n",
    PAGE: KILNS,
    "wiki/concepts/clay.md": page("Clay", "mud", "clay-guide.md", "Clay is wedged, and later goes into [[kilns]]."),
    "wiki/sources/kilns-guide.md": page("Oven guide", "ovens", "kilns-guide.md", "A book on ovens."),
    "wiki/sources/clay-guide.md": page("Clay guide", "wedging", "clay-guide.md", "A book on wedging."),
    "wiki/index.md": "# Index\n\n## Sources\n\n- [[sources/kilns-guide]] — a book\n"
    "- [[sources/clay-guide]] — a book\n\n## Concepts\n\n- [[kilns]] — how we fire\n- [[clay]] — what we throw\n",
    "wiki/log.md": "# Log\n",
}
