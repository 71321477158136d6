/** Every operation and what it asks. Data only: the build reads it to check package.json. */

import type { Entry, Store } from "../protocol";
import type { Operation, Prompt } from "./types";

const isLive = (entry: Entry) => entry.role === "entry" && !entry.retired;
const isQuarantined = (entry: Entry) => entry.trust === "quarantined";
const isUsable = (entry: Entry) => isLive(entry) && !isQuarantined(entry);
const isUsableSource = (entry: Entry) => entry.role === "source" && !isQuarantined(entry);
const hasTrust = (store: Store) => store.has_trust;

const store: Prompt = { kind: "store", key: "store", prompt: "Which store?" };
const reason: Prompt = { kind: "text", key: "reason", prompt: "Why? It is recorded with the change", optional: true };
const topic: Prompt = {
  kind: "listed",
  key: "topic",
  from: "topics",
  prompt: "Pick a topic, or type one",
  orNew: true,
};
const node: Prompt = { kind: "listed", key: "node", from: "nodes", prompt: "Where in the schema?", orNew: true };

const layout = (name: string, detail: string, initial: string) => ({
  label: name,
  detail,
  set: { layout: name },
  then: [{ kind: "text", key: "path", prompt: "The store's folder", initial } satisfies Prompt],
});

export const OPERATIONS: Operation[] = [
  {
    id: "ingest",
    title: "Ingest URL, File, Selection or Clipboard…",
    subject: "sources",
    prompts: [
      {
        kind: "choice",
        prompt: "What is the source?",
        unless: ["sources", "text"],
        options: [
          { label: "URL", then: [{ kind: "text", key: "sources", prompt: "The URL", pattern: /^https?:\/\/\S+$/i }] },
          { label: "File", then: [{ kind: "files", key: "sources", prompt: "Files to ingest" }] },
          { label: "Selection", then: [{ kind: "editor", key: "text", origin: "origin" }] },
          { label: "Clipboard", then: [{ kind: "clipboard", key: "text", origin: "origin" }] },
        ],
      },
      { ...store, orNone: true },
      topic,
      node,
    ],
    remedy: { flag: "--redact", label: "Redact and Continue", set: { redact: true } },
  },
  {
    id: "remember",
    title: "Remember…",
    subject: "store",
    prompts: [
      { kind: "text", key: "text", prompt: "What should be remembered?", fromSelection: true },
      store,
      { kind: "listed", key: "type", from: "types", prompt: "What kind of memory is it?" },
      topic,
      node,
    ],
  },
  {
    id: "supersede",
    title: "Supersede Entry…",
    subject: "old",
    prompts: [
      { kind: "entry", key: "old", prompt: "Which entry is out of date?", where: isUsable },
      {
        kind: "choice",
        prompt: "What replaces it?",
        unless: ["new", "title"],
        options: [
          {
            label: "A new entry",
            detail: "Starts as a copy, for you to edit",
            then: [{ kind: "text", key: "title", prompt: "The new entry's title", optional: true }],
          },
          {
            label: "An existing entry",
            then: [{ kind: "entry", key: "new", prompt: "Which entry replaces it?", where: isUsable }],
          },
        ],
      },
      reason,
    ],
  },
  {
    id: "merge",
    title: "Merge Entry into Another…",
    subject: "loser",
    prompts: [
      { kind: "entry", key: "loser", prompt: "Which entry should be merged and retired?", where: isUsable },
      { kind: "entry", key: "winner", prompt: "Into which entry?", where: isUsable },
    ],
  },
  {
    id: "consolidate",
    title: "Consolidate Store…",
    subject: "store",
    prompts: [
      store,
      {
        kind: "choice",
        prompt: "What about superseded and merged entries?",
        unless: ["prune"],
        options: [
          { label: "Keep them" },
          { label: "Prune them", detail: "Deletes those that git holds unchanged", set: { prune: true } },
        ],
      },
    ],
    hasItems: true,
  },
  {
    id: "archive",
    title: "Archive Entry…",
    subject: "entry",
    prompts: [{ kind: "entry", key: "entry", prompt: "Which entry should be archived?", where: isLive }, reason],
  },
  {
    id: "archive-answer",
    title: "Archive an Answer…",
    prompts: [
      {
        kind: "choice",
        prompt: "Where is the answer?",
        unless: ["text"],
        options: [
          {
            label: "Selection",
            detail: "Or the whole file, if nothing is selected",
            then: [{ kind: "editor", key: "text", hasLinks: true }],
          },
          { label: "Clipboard", then: [{ kind: "clipboard", key: "text" }] },
        ],
      },
      { ...store, where: hasTrust },
      { kind: "text", key: "title", prompt: "The answer's title" },
      topic,
    ],
  },
  {
    id: "compile",
    title: "Compile Raw Source…",
    subject: "raw",
    prompts: [
      { kind: "entry", key: "raw", prompt: "Which source should be compiled?", where: isUsableSource },
      {
        kind: "choice",
        prompt: "Where does it go?",
        unless: ["into", "title"],
        options: [
          {
            label: "A new article",
            then: [{ kind: "text", key: "title", prompt: "The article's title", optional: true }],
          },
          {
            label: "An existing article",
            then: [{ kind: "entry", key: "into", prompt: "Which article?", where: isUsable }],
          },
        ],
      },
    ],
  },
  {
    id: "review",
    title: "Mark as Reviewed…",
    subject: "entry",
    prompts: [
      {
        kind: "entry",
        key: "entry",
        prompt: "Which entry have you checked?",
        where: (entry) => isUsable(entry) || isUsableSource(entry),
      },
    ],
  },
  {
    id: "release",
    title: "Release from Quarantine…",
    command: "review",
    set: { release: true },
    subject: "entry",
    prompts: [{ kind: "entry", key: "entry", prompt: "Which file have you found harmless?", where: isQuarantined }],
  },
  {
    id: "quarantine",
    title: "Quarantine…",
    subject: "entry",
    prompts: [
      {
        kind: "entry",
        key: "entry",
        prompt: "Which file should not be trusted?",
        where: (entry) => isUsable(entry) || isUsableSource(entry),
      },
      reason,
    ],
  },
  {
    id: "forget",
    title: "Forget Entry…",
    subject: "target",
    prompts: [
      { kind: "entry", key: "target", prompt: "Which entry should be forgotten?", where: () => true },
      {
        kind: "choice",
        prompt: "How thoroughly?",
        unless: ["redact", "hard_delete"],
        options: [
          { label: "Archive", detail: "Keeps the text, and can be undone" },
          { label: "Redact", detail: "Keeps the file and erases what it says, for good", set: { redact: true } },
          { label: "Delete", detail: "Removes the file, for good", set: { hard_delete: true } },
        ],
      },
      reason,
    ],
  },
  {
    id: "move",
    title: "Move Entry…",
    subject: "old",
    prompts: [
      { kind: "entry", key: "old", prompt: "Which file should move?", where: () => true },
      { kind: "path", key: "new", of: "old", prompt: "Its new path in the store" },
    ],
  },
  {
    id: "promote",
    title: "Promote Entry to a Wider Store…",
    subject: "entry",
    prompts: [
      { kind: "entry", key: "entry", prompt: "Which entry should be promoted?", where: isUsable },
      { kind: "otherStore", key: "to", prompt: "To which store?", where: (other) => !hasTrust(other) },
    ],
  },
  {
    id: "init",
    title: "Create Store…",
    prompts: [
      {
        kind: "choice",
        prompt: "Which layout?",
        unless: ["layout"],
        options: [
          layout("agent", "Claude Code memory: MEMORY.md over a folder of notes", "memory"),
          layout("wiki", "An LLM wiki: raw sources, and articles that track their trust", "llmmem"),
          {
            label: "scope",
            detail: "A named scope, with an audit log",
            set: { layout: "scope" },
            then: [
              { kind: "text", key: "scope", prompt: "The scope's name" },
              {
                kind: "choice",
                prompt: "Who is it for?",
                unless: ["tier"],
                options: [
                  { label: "You, in every project", set: { tier: "home" } },
                  { label: "You, in this project", set: { tier: "project-local" } },
                  { label: "Everyone on this project", set: { tier: "project-shared" } },
                ],
              },
            ],
          },
          layout("concept", "One concept a file, under INDEX.md", "memory"),
          layout("okf", "An Open Knowledge Format bundle", "knowledge"),
          layout("base", "A knowledge base, declared in .mem.yaml", "notes"),
          layout("plain", "Any folder of Markdown, with link and safety rules only", "notes"),
        ],
      },
    ],
  },
  { id: "adopt", title: "Add Missing Fields Across a Store…", subject: "store", prompts: [store] },
  { id: "undo", title: "Undo Last Operation…", subject: "store", prompts: [] },
];
