"""The forms of English words that a stemmer does not bring together."""

# Forms that are mostly another word, such as "bit", "left" and "ground", are left out.
_TABLE = """
arise arose arisen, become became, begin began begun, bend bent, blow blew blown, break broke broken, bring brought,
build built, burn burnt, buy bought, catch caught, choose chose chosen, come came, deal dealt, dig dug,
draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt,
fight fought, find found, fly flew flown, forbid forbade forbidden, forget forgot forgotten, freeze froze frozen,
get got gotten, give gave given, go goes went gone, grow grew grown, hang hung, hear heard, hide hid hidden, hold held,
keep kept, know knew known, lead led, learn learnt, lend lent, lose lost, make made, mean meant, meet met,
override overrode overridden, overwrite overwrote overwritten, pay paid, rebuild rebuilt, rerun reran,
rewrite rewrote rewritten, ride rode ridden, run ran, say said, see saw seen, seek sought, sell sold, send sent,
shake shook shaken, shoot shot, show shown, shrink shrank shrunk, sing sang sung, sink sank sunk, sit sat,
sleep slept, speak spoke spoken, spend spent, spin spun, stand stood, steal stole stolen, stick stuck, strike struck,
swim swam swum, take took taken, teach taught, tear tore torn, tell told, think thought, throw threw thrown,
understand understood, undo undid undone, wake woke woken, wear wore worn, win won, withdraw withdrew withdrawn,
write wrote written,
analysis analyses, child children, criterion criteria, foot feet, half halves, index indices, knife knives, man men,
matrix matrices, mouse mice, person people, shelf shelves, tooth teeth, vertex vertices, wife wives, woman women
"""

IRREGULAR_FORMS = tuple(tuple(forms.split()) for forms in _TABLE.split(","))
"""Each word's plain form, followed by its irregular ones."""
