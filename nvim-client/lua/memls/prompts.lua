-- One function for each kind of prompt in operations.lua. It returns the value of the prompt's key.
local server = require("memls.server")
local sources = require("memls.sources")
local ui = require("memls.ui")

local M = {}
local kinds = {}

---@class memls.Asking
---@field client vim.lsp.Client
---@field arguments table
---@field subject string The file that this is about: the current buffer's, until an entry is chosen.

local function current_file()
  local name = vim.api.nvim_buf_get_name(0)
  return vim.uv.fs_realpath(name) or name
end

local function offer(prompt, items, describe)
  local choices = vim.tbl_map(describe, items)
  if prompt.optional then
    table.insert(choices, 1, { label = prompt.optional })
  end
  return ui.select(prompt.ask .. ":", choices)
end

local function as_choice(word)
  return { label = word, value = word }
end

--- The innermost store around `path`.
local function holder(stores, path)
  return vim.iter(stores):fold(nil, function(best, store)
    return server.within(path, store.root) and (not best or #store.root > #best.root) and store or best
  end)
end

local function all_entries(asking)
  return server.ask(asking.client, "entries", { store = asking.arguments.store })
end

local function subject_among(entries, asking)
  return vim.iter(entries):find(function(entry)
    return entry.path == asking.subject
  end)
end

function kinds.entry(prompt, asking)
  local entries = all_entries(asking)
  local subject = subject_among(entries, asking)
  local fitting = vim.tbl_filter(function(entry)
    local is_ruled_out = prompt.other and subject and (entry == subject or entry.store ~= subject.store)
    return not is_ruled_out and (not prompt.fits or prompt.fits(entry))
  end, entries)
  if vim.list_contains(fitting, subject) then
    return subject.path
  end
  if #fitting == 0 and not prompt.optional then
    ui.stop("No entry here fits this operation.")
  end
  return offer(prompt, fitting, function(entry)
    return { label = ("%s  (%s)"):format(entry.title, vim.fn.fnamemodify(entry.path, ":~:.")), value = entry.path }
  end)
end

function kinds.store(prompt, asking)
  local stores = server.ask(asking.client, "stores", { all = prompt.other })
  local around = holder(stores, asking.subject)
  local fitting = vim.tbl_filter(function(store)
    return not (prompt.other and store == around) and (not prompt.fits or prompt.fits(store))
  end, stores)
  if vim.list_contains(fitting, around) then
    return around.root
  elseif #fitting == 0 and prompt.other then
    ui.stop("There is no other store in reach. Create one with :Memls init.")
  elseif #fitting < 2 then
    -- With none, the server makes one or says why not.
    return fitting[1] and fitting[1].root
  end
  return offer(prompt, fitting, function(store)
    local label = ("%s  (%s, %s)"):format(store.name, store.layout, vim.fn.fnamemodify(store.root, ":~:."))
    return { label = label, value = store.root }
  end)
end

--- One of the chosen store's topics, types or nodes.
function kinds.listed(prompt, asking)
  local store = asking.arguments.store
  local listed = store and server.ask(asking.client, "read", { store = store })[prompt.from] or {}
  if #listed == 0 then
    return nil
  end
  local choices = vim.list_extend(vim.tbl_map(as_choice, listed), { { label = "Another…", value = "" } })
  local chosen = offer(prompt, choices, vim.deepcopy)
  -- A node with a placeholder has to be filled in.
  if chosen == "" or chosen and chosen:find("[{<*]") then
    return ui.input({ prompt = prompt.ask .. ": ", default = chosen })
  end
  return chosen
end

function kinds.choice(prompt)
  return offer(prompt, prompt.choices, as_choice)
end

function kinds.flag(prompt, asking)
  local key = ui.select(prompt.ask .. ":", prompt.choices)
  if key then
    asking.arguments[key] = true
  end
end

local function typed(prompt, options)
  options.prompt = prompt.ask .. (prompt.optional and " (optional): " or ": ")
  local text = ui.input(options)
  if text == "" and not prompt.optional then
    ui.stop("Nothing was written.")
  end
  return text ~= "" and text or nil
end

function kinds.text(prompt)
  return typed(prompt, {})
end

function kinds.path(prompt, asking)
  local default = prompt.prefilled and ui.one_line(vim.fn.fnamemodify(asking.subject, ":~:."))
  -- Completion would run what a file's name has between backticks.
  local completion = not (default and default:find("`")) and "file" or nil
  return sources.located(typed(prompt, { completion = completion, default = default }))
end

function kinds.buffer()
  return sources.lines()
end

function kinds.source(_, asking)
  local word = ui.select("Ingest:", {
    { label = "A file or URL…" },
    { label = "This buffer", value = "buffer" },
    { label = "The clipboard", value = "clipboard" },
  })
  sources.take({ word or kinds.path({ ask = "File or URL" }) }, asking.arguments)
  return asking.arguments.sources
end

function kinds.release(_, asking)
  local entry = not asking.arguments.release and subject_among(all_entries(asking), asking)
  if entry and entry.trust == "quarantined" then
    ui.confirm(entry.name .. " is quarantined.", "I have read it, and it is harmless: release it")
    asking.arguments.release = true
  end
end

--- Adds to `arguments` the answer to each prompt that they leave open.
---@param prompts memls.Prompt[]
function M.complete(client, prompts, arguments)
  local asking = { client = client, arguments = arguments, subject = current_file() }
  for _, prompt in ipairs(prompts) do
    if arguments[prompt.key] == nil and (not prompt.when or prompt.when(arguments)) then
      local value = kinds[prompt.kind](prompt, asking)
      if prompt.key then
        arguments[prompt.key] = value
      end
    end
    if prompt.kind == "entry" and not prompt.other then
      local given = arguments[prompt.key]
      asking.subject = vim.startswith(given, "file:") and vim.uri_to_fname(given) or given
    end
  end
end

return M
