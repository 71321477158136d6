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
  evidence: { path: string; line: number; text: string; now?: string }[];
  code?: { path: string; line: number; before: string[]; after: string[] };
  actions: { title: string; command: string; arguments: Arguments }[];
}

export interface Store {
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
  token?: string;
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
}

export interface Step {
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
