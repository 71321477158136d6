-- The operations, as data. A row here is a subcommand with completion, and routes the code action of that name.

---@class memls.Operation
---@field about string
---@field prompts? memls.Prompt[] In order. Words on the command line answer the first ones.
---@field keys? string[] Further keys, never asked for, that the command line takes as key=value.
---@field flags? string[] Keys that the command line takes as +key.
---@field stays? boolean Do not open the file that the operation is about.

---@class memls.Prompt
---@field kind "entry"|"store"|"text"|"path"|"choice"|"flag"|"listed"|"source"|"buffer"|"release" A function of prompts.lua.
---@field key? string
---@field ask? string The question.
---@field when? fun(arguments: table): any Ask only if this holds.
---@field fits? fun(entry_or_store: table): any Which to offer.
---@field other? boolean Not the current buffer's entry or store.
---@field optional? boolean|string For a list, the label of the choice that leaves the key out.
---@field choices? (string|{ label: string, value: string? })[]
---@field from? string For `listed`: the store's list to choose from.
---@field prefilled? boolean For `path`: start from the path of the chosen entry.

local function is_live(entry)
  return entry.role == "entry" and not entry.retired
end

local function is_source(entry)
  return entry.role == "source"
end

local function is_reviewable(entry)
  return is_live(entry) or is_source(entry)
end

local function has_trust(store)
  return store.has_trust
end

local function takes_sources(store)
  return store.has_trust or store.layout == "base"
end

local function is_scope(arguments)
  return arguments.layout == "scope" and not arguments.path
end

local function without(...)
  local keys = { ... }
  return function(arguments)
    return not vim.iter(keys):any(function(key)
      return arguments[key]
    end)
  end
end

local reason = { kind = "text", key = "reason", ask = "Reason", optional = true }
local is_new = without("into", "update", "supersedes")
local topic = { kind = "listed", key = "topic", ask = "Topic", from = "topics", optional = "Default", when = is_new }
local node =
  { kind = "listed", key = "node", ask = "Schema node", from = "nodes", optional = "Best fit", when = is_new }

---@type table<string, memls.Operation>
return {
  adopt = {
    about = "Add the layout's missing fields across a store",
    prompts = { { kind = "store", key = "store", ask = "Adopt which store" } },
  },
  archive = {
    about = "Retire an entry, keeping its text",
    prompts = { { kind = "entry", key = "entry", ask = "Archive", fits = is_live }, reason },
    stays = true,
  },
  ["archive-answer"] = {
    about = "Save the range or the buffer as a page of a wiki",
    prompts = {
      { kind = "text", key = "title", ask = "Title" },
      { kind = "buffer", key = "text" },
      { kind = "store", key = "store", ask = "Into which wiki", fits = has_trust },
      topic,
    },
  },
  compile = {
    about = "Turn a raw source into an article",
    prompts = { { kind = "entry", key = "raw", ask = "Compile", fits = is_source } },
    keys = { "body", "into", "title" },
  },
  consolidate = {
    about = "Tidy a store: its index, fields, copies and stale entries",
    prompts = { { kind = "store", key = "store", ask = "Consolidate which store" } },
    flags = { "prune" },
    stays = true,
  },
  forget = {
    about = "Archive an entry, or destroy its text",
    prompts = {
      { kind = "entry", key = "target", ask = "Forget" },
      {
        kind = "flag",
        ask = "How",
        when = without("redact", "hard_delete"),
        choices = {
          { label = "Archive it, keeping its text" },
          { label = "Redact it: keep the file, erase what it says", value = "redact" },
          { label = "Delete the file", value = "hard_delete" },
        },
      },
      reason,
    },
    flags = { "redact", "hard_delete" },
    stays = true,
  },
  ingest = {
    about = "Keep a file, a URL, the range, the buffer or the clipboard as a source",
    prompts = {
      { kind = "source", key = "sources", when = without("text") },
      { kind = "store", key = "store", ask = "Into which store", fits = takes_sources, when = is_new },
      topic,
      node,
    },
    keys = { "origin", "title", "published", "body", "into", "collector" },
    flags = { "redact" },
  },
  init = {
    about = "Create a store",
    prompts = {
      {
        kind = "choice",
        key = "layout",
        ask = "Layout",
        choices = { "wiki", "agent", "scope", "concept", "base", "okf", "plain" },
      },
      { kind = "text", key = "scope", ask = "Name of the scope", when = is_scope },
      {
        kind = "choice",
        key = "tier",
        ask = "Tier",
        choices = { "home", "project-local", "project-shared" },
        when = is_scope,
      },
      { kind = "path", key = "path", ask = "Folder", when = without("scope") },
    },
  },
  merge = {
    about = "Merge an entry into another, keeping every fact and origin",
    prompts = {
      { kind = "entry", key = "loser", ask = "Merge", fits = is_live },
      { kind = "entry", key = "winner", ask = "Into which entry", fits = is_live, other = true },
    },
  },
  move = {
    about = "Move a note, and repair the links to it and in it",
    prompts = {
      { kind = "entry", key = "old", ask = "Move" },
      { kind = "path", key = "new", ask = "Move to", prefilled = true },
    },
    stays = true,
  },
  promote = {
    about = "Carry an entry into a wider store",
    prompts = {
      { kind = "entry", key = "entry", ask = "Promote", fits = is_live },
      { kind = "store", key = "to", ask = "Into which store", other = true },
    },
    flags = { "allow_personal" },
  },
  quarantine = {
    about = "Quarantine a file, and flag all that is built on it",
    prompts = { { kind = "entry", key = "entry", ask = "Quarantine", fits = is_reviewable }, reason },
    stays = true,
  },
  remember = {
    about = "Keep one memory",
    prompts = {
      { kind = "text", key = "text", ask = "Remember" },
      { kind = "store", key = "store", ask = "In which store", when = is_new },
      { kind = "listed", key = "type", ask = "Type", from = "types", optional = "Default" },
      node,
    },
    keys = { "source", "title", "tags", "why", "how", "confidence", "body", "topic", "update", "supersedes" },
    flags = { "keep_raw", "allow_personal" },
    stays = true,
  },
  review = {
    about = "Mark an entry verified, or release it from quarantine",
    prompts = { { kind = "entry", key = "entry", ask = "Review", fits = is_reviewable }, { kind = "release" } },
    keys = { "reviewer" },
    flags = { "release" },
  },
  supersede = {
    about = "Retire an entry in favour of another, and repoint the links to it",
    prompts = {
      { kind = "entry", key = "old", ask = "Supersede", fits = is_live },
      {
        kind = "entry",
        key = "new",
        ask = "Its successor",
        fits = is_live,
        other = true,
        optional = "A copy of it, to edit",
        when = without("title"),
      },
      { kind = "text", key = "title", ask = "Title of the successor", optional = true, when = without("new") },
      reason,
    },
  },
  undo = { about = "Take back the last operation", stays = true },
}
