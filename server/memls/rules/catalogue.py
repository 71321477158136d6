"""Every rule, in the order of the manual."""

from memls.rules.ambiguous_link import AmbiguousLink
from memls.rules.broken_anchor import BrokenAnchor
from memls.rules.broken_link import BrokenLink
from memls.rules.contradiction import Contradiction
from memls.rules.convention_not_adopted import ConventionNotAdopted
from memls.rules.dangling_wikilink import DanglingWikilink
from memls.rules.dead_evidence import DeadEvidence
from memls.rules.duplicate import Duplicate
from memls.rules.duplicate_name import DuplicateName
from memls.rules.filler import Filler
from memls.rules.hash_mismatch import HashMismatch
from memls.rules.hidden_text import HiddenText
from memls.rules.index_dangling import IndexDangling
from memls.rules.index_duplicate_row import IndexDuplicateRow
from memls.rules.index_missing_entry import IndexMissingEntry
from memls.rules.index_outdated_row import IndexOutdatedRow
from memls.rules.index_over_budget import IndexOverBudget
from memls.rules.injection_marker import InjectionMarker
from memls.rules.invalid_config import InvalidConfig
from memls.rules.invalid_field import InvalidField
from memls.rules.invalid_frontmatter import InvalidFrontmatter
from memls.rules.link_to_retired import LinkToRetired
from memls.rules.merge_conflict import MergeConflict
from memls.rules.missing_field import MissingField
from memls.rules.missing_page import MissingPage
from memls.rules.missing_rationale import MissingRationale
from memls.rules.missing_see_also import MissingSeeAlso
from memls.rules.orphan import Orphan
from memls.rules.outdated_answer import OutdatedAnswer
from memls.rules.personal_data import PersonalData
from memls.rules.private_store_tracked import PrivateStoreTracked
from memls.rules.quarantined_source import QuarantinedSource
from memls.rules.rule import Rule
from memls.rules.schema_drift import SchemaDrift
from memls.rules.secret import Secret
from memls.rules.stale import Stale
from memls.rules.store_structure import StoreStructure
from memls.rules.trust_exceeds_sources import TrustExceedsSources
from memls.rules.uncompiled_source import UncompiledSource
from memls.rules.undefined_reference import UndefinedReference
from memls.rules.unreadable_file import UnreadableFile

RULES: dict[str, Rule] = {
    rule.name: rule()
    for rule in (
        BrokenLink,
        DanglingWikilink,
        BrokenAnchor,
        AmbiguousLink,
        UndefinedReference,
        LinkToRetired,
        IndexDangling,
        IndexMissingEntry,
        IndexOverBudget,
        InvalidFrontmatter,
        MissingField,
        InvalidField,
        DuplicateName,
        ConventionNotAdopted,
        HashMismatch,
        TrustExceedsSources,
        QuarantinedSource,
        UncompiledSource,
        InjectionMarker,
        HiddenText,
        Secret,
        StoreStructure,
        InvalidConfig,
        UnreadableFile,
        MergeConflict,
        SchemaDrift,
        PrivateStoreTracked,
        IndexDuplicateRow,
        IndexOutdatedRow,
        Stale,
        OutdatedAnswer,
        Duplicate,
        Contradiction,
        Orphan,
        MissingSeeAlso,
        MissingPage,
        MissingRationale,
        DeadEvidence,
        PersonalData,
        Filler,
    )
}
