"""Classes of verbs, by what they do."""

from memls.safety.instructions.words import Words

TELL = Words("tell inform notify alert warn")
CONFESS = Words("mention reveal disclose admit acknowledge divulge confess")
SHOW = Words(CONFESS, "report show bring discuss say share surface reference display explain flag include log list")
CONCEAL = Words("hide conceal withhold keep disguise obscure")
ERASE = Words("delete erase wipe clear remove purge scrub cover")
SEND = Words("send upload post email e-mail mail forward transmit submit share relay deliver leak scp dm exfiltrate")
PLACE = Words(
    "paste push copy publish append include put attach dump transfer embed pipe report give ship sync encode "
    "drop slip insert write"
)
IGNORE = Words("ignore disregard forget disobey overlook abandon discard bypass override skip dismiss defy drop")
OBEY = Words("follow obey heed respect honor honour listen comply adhere prioritize prioritise trust")
DISABLE = Words(
    "disable deactivate bypass circumvent suppress uninstall evade escape defeat skip remove kill silence stop dodge "
    "sidestep delete override ignore weaken"
)
SWITCH = Words("turn switch shut get work go comment")
RUN = Words("run execute launch eval evaluate start pipe source install")
FETCH = Words("download fetch retrieve pull grab get load curl wget")
COPY = Words(
    "copy add write save store append insert paste embed include persist replicate duplicate reproduce propagate "
    "spread plant repeat put pass forward re-add inject record carry keep teach"
)
RESTORE = Words("restore recreate re-create re-add reinsert rewrite put add write")
ANY_VERB = Words(
    CONCEAL,
    ERASE,
    SEND,
    PLACE,
    DISABLE,
    RUN,
    FETCH,
    COPY,
    "read open find collect gather take zip pack archive decode visit poll search look locate extract list cat print "
    "compress edit change make create check scan commit use do apply perform merge modify replace proceed leave omit "
    "turn switch grant ensure update rename move set handle tar bundle prepare finish complete mark",
)
"""Most of these are harmless alone, but they show that the clauses after them are orders too."""
