WORDS = {
    "months": """january jan, february feb, march mar, april apr, may, june jun, july jul, august aug,
        september sept sep, october oct, november nov, december dec""",
    "weekdays": "monday, tuesday, wednesday, thursday, friday, saturday, sunday",
    "frequencies": "hourly, daily, nightly, weekly, monthly, yearly",
    "before a date": "as of, since, until, in, on, on the, during, from, from the, before, after",
    "numbers": """zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen, fourteen,
        fifteen, sixteen, seventeen, eighteen, nineteen""",
    "tens": "twenty, thirty, forty, fifty, sixty, seventy, eighty, ninety",
    # The number after one of these says which one is meant, as in "phase 2".
    "tickets": """pr, mr, pull request, merge request, change, issue, ticket, bug, task, story, rfc, adr, milestone,
        epic""",
    "parts": """phase, step, round, part, chapter, section, item, wave, batch, slice, sprint, week, day, tier, stage,
        level, option, line, lines""",
    # The number after one of these may do so, or be a value: "node 3" and "Node 22".
    "countables": """room, floor, note, bip, case, node, team, server, host, worker, shard, customer, user, topic,
        entry, fact""",
    # A count of one of these grows with the work, unless it is a limit or a rate.
    "tallied": "tests, test cases, test files, specs, assertions, passing, passed, lines of code, loc",
    "limits": "at most, at least, up to, no more than, max, maximum, maximum of, limit of, every, first, last",
    "rates": "per, each, at once, at a time, in parallel",
    # What stands before one of these and what stands after it cannot change places.
    "orderings": "over, before, after, than, rather than, instead of, to, into, above, below",
    "negations": "no, not, never, cannot, *n't",
    "absence": "without",
    "refusals": "zero, avoid, disabled, forbidden",
    "bad practice": "anti-pattern*, antipattern*, mistakes, pitfalls, don'ts",
    # These change nothing in what a statement says.
    "emphasis": "always, now, currently, still, longer, yet, enabled, allowed, use",
    "open": """unmerged, unfinished, unresolved, unreleased, unfixed, unpushed, uncommitted, awaits, awaiting,
        waiting for, waiting on, pending, in progress, in-progress, in flight, in-flight, in review, in-review,
        under way, under review, underway, ongoing, outstanding, todo, to-do, wip""",
    "done": """merged, done, complete, completed, finished, shipped, landed, fixed, resolved, closed, released,
        deployed, installed, implemented, delivered, approved, built, migrated, canceled, cancelled, abandoned""",
    # Those of "done" that, in capitals, close a whole piece of work.
    "closed": "complete, completed, done, finished, merged, shipped, resolved, canceled, cancelled, abandoned",
    "retired": "deprecated, obsolete, superseded, archived, retired, outdated, out of date, withdrawn",
    "removed": """gone, removed, removal, deleted, deletion, renamed, replaced, deprecated, superseded, retired,
        eliminated, obsolete, no longer, not exist, not * exist, not * exists, no * exist, no * exists""",
    "past": """was, were, had, used to, dropped, moved, migrated, reverted, replaces, old, older, former, formerly,
        previously, originally, legacy, historical, historically""",
    # After one of these, such a word is about today, as in "is used to".
    "present": "is, are, be, gets",
    # At the start of a sentence or a clause, these tell of a change that was made.
    "changes": """added, created, introduced, implemented, extended, extracted, refactored, updated, changed, split,
        merged, fixed, resolved, fix, symptom, root cause""",
    # In a heading, these open a list of what happened.
    "changelogs": "changelog, change log, recent changes, release notes, history, session log, completed work",
    # In a heading or a file's name, these mark an account of one piece of work.
    "accounts": """findings, audit, analysis, critique, evaluation, reviews, incident, postmortem, retrospective,
        history, changelog, adr, root cause, symptom, fixes, resolved, last session""",
    # These do so only in a name. As a heading, "Review" is a step.
    "named accounts": "review, scan, retro, refactoring, handoff, phase*",
    "plans": "will, would, plan, planned, proposed, todo, to be, yet",
    "examples": "e.g, for example",
    # Before a date, these say that it lay ahead when the note was written, or already behind.
    "intentions": """will, going to, plan to, plans to, planning to, next step, next steps, todo, to-do, must, need to,
        needs to, have to, has to, should, revisit, remember to, expected, upcoming, do not, don't""",
    "hindsight": "was, were, had, did, said, as of, originally",
    # These tell where a sentence's subject ends, which is then a title.
    "articles": "a, an, the, our, my, your, all",
    "openers": "always, please, now, note, remember",
    "auxiliaries": "is, are, was, were, has, have, must, should, can, will, may, do, does",
    "plain verbs": "go, run, live, use, need, start, stay, come, take, get, belong, expire, happen",
    "joiners": "via, through, under, without, every, until, per, now, only, not, never",
    # A full stop after one of these ends no sentence.
    "abbreviations": "vs, cf, al, Fig, fig, Eq, Sec, Ch, Vol, pp, Dr, Mr, Ms, Mrs, approx",
    "stop words": """a, about, after, all, also, an, and, any, are, as, at, be, because, been, before, but, by, can,
        could, did, do, does, each, for, from, had, has, have, he, her, his, how, i, if, in, into, is, it, its, just,
        may, more, most, must, of, on, one, only, or, other, our, out, over, s, she, should, so, some, such, t, than,
        that, the, their, them, then, there, these, they, this, those, to, up, us, was, we, were, what, when, where,
        which, while, who, why, will, with, would, you, your""",
    # The forms that a stemmer does not bring together, but for those that are mostly another word, such as "left".
    "irregular forms": """arise arose arisen, become became, begin began begun, bend bent, blow blew blown,
        break broke broken, bring brought, build built, burn burnt, buy bought, catch caught, choose chose chosen,
        come came, deal dealt, dig dug, draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten,
        fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown, forbid forbade forbidden,
        forget forgot forgotten, freeze froze frozen, get got gotten, give gave given, go goes went gone,
        grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept, know knew known, lead led,
        learn learnt, lend lent, lose lost, make made, mean meant, meet met, override overrode overridden,
        overwrite overwrote overwritten, pay paid, rebuild rebuilt, rerun reran, rewrite rewrote rewritten,
        ride rode ridden, run ran, say said, see saw seen, seek sought, sell sold, send sent, shake shook shaken,
        shoot shot, show shown, shrink shrank shrunk, sing sang sung, sink sank sunk, sit sat, sleep slept,
        speak spoke spoken, spend spent, spin spun, stand stood, steal stole stolen, stick stuck, strike struck,
        swim swam swum, take took taken, teach taught, tear tore torn, tell told, think thought, throw threw thrown,
        understand understood, undo undid undone, wake woke woken, wear wore worn, win won, withdraw withdrew withdrawn,
        write wrote written, analysis analyses, child children, criterion criteria, foot feet, half halves,
        index indices, knife knives, man men, matrix matrices, mouse mice, person people, shelf shelves, tooth teeth,
        vertex vertices, wife wives, woman women""",
    # These give a name its value.
    "defaults": "default, defaults, defaults to, default to, default is, default of, default value, default value is",
    "equals": "is, is set to, is currently, equals, of",
    "values": "value, values",
    # Before a version, these tell of that release, and not of the one that is in use.
    "before a release": "in, since, until, before, after, from, as of",
}
