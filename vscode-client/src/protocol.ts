/** The shapes in docs/protocol.md. */

export const REFUSED = -32803;

export type Arguments = Record<string, unknown>;

export interface IndexSize {
  path: string;
  lines: number;
  characters: number;
  line_limit: number | null;
  character_limit: number | null;
  first_line_past_limit: number | null;
}

export interface AuditItem {
  id: string;
  kind: string;
  paths: string[];
  reason: string;
  excerpts: Excerpt[][];
  actions: (Offer & { key: string })[];
}

export interface Excerpt {
  path: string;
  name: string;
  line: number;
  lines: { label: string; runs: { text: string; mark: "" | "quote" | "key" }[] }[];
  remark: string;
}

export interface Change {
  id: string;
  time: string;
  path: string;
  change: "created" | "changed" | "moved" | "deleted";
  by: string | null;
  session: string | null;
  summary: string | null;
}

export interface Version {
  text: string | null;
  before: string | null;
  offers: Offer[];
}

export interface BlamedLine {
  id: string | null;
}

export interface Store {
  /** Its name, or more where several stores share that. */
  label: string;
  name: string;
  root: string;
  layout: string;
  tier: string | null;
  entries: number;
  retired: number;
  errors: number | null;
  warnings: number | null;
  types: string[] | null;
  topics: string[] | null;
  nodes: string[] | null;
  has_trust: boolean;
  index: IndexSize | null;
}

export interface Entry {
  path: string;
  store: string;
  name: string;
  title: string;
  summary: string | null;
  role: "entry" | "source" | "archived";
  type: string | null;
  trust: string | null;
  retired: string | null;
  updated: string | null;
  review: "quarantined" | "flagged" | "unverified" | null;
  shelf: "reports" | "sources" | "retired" | null;
  group: string[];
}

export interface Hit {
  path: string;
  line: number;
  title: string;
  excerpt: string;
  warning?: string;
  outdated?: string[];
  trust: string | null;
  age_days: number | null;
}

export interface PlanItem {
  id: string;
  kind: string;
  description: string;
  skipped: boolean;
}

export interface PlannedFile {
  path: string;
  action: "create" | "edit" | "delete" | "move";
  from?: string;
  before?: string | null;
  after?: string | null;
}

export interface Plan {
  title: string;
  applied: boolean;
  reversible: boolean;
  files: PlannedFile[];
  notes: string[];
  focus: string | null;
  result?: { items?: PlanItem[] };
  changes: string[];
  token?: string;
  undo?: Offer;
  offers: Offer[];
}

/** A button that runs a command. */
export interface Offer {
  title: string;
  command: string;
  arguments: Arguments;
}

export interface Refusal {
  code?: string;
  unsaved?: string[];
  offers?: Offer[];
}

export interface Command {
  name: string;
  title: string;
  help: string;
  writes: boolean;
  words: string[];
  arguments: { name: string }[];
}

export interface Choice {
  label: string;
  description: string;
  detail: string;
  sets: Arguments;
}

export interface Question {
  kind: "pick" | "text" | "path" | "files" | "selection" | "clipboard";
  key: string;
  prompt: string;
  choices?: Choice[];
  takes_other?: boolean;
  is_optional?: boolean;
  initial?: string;
  takes_selection?: boolean;
  is_long?: boolean;
  beside?: string;
}

export interface Step {
  title: string;
  answers: Arguments;
  question: Question | null;
}

export interface LoadedFile {
  path: string;
  kind: string;
  reason: string;
  when: string;
  tokens: number;
  cut_at_line: number | null;
  imported_by: string | null;
  marks: string[];
}
