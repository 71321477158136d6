-- How the answer of each subcommand that only reads is shown.
local buffers = require("memls.buffers")
local server = require("memls.server")
local ui = require("memls.ui")

local function counted(number, one, many)
  return ("%d %s"):format(number, number == 1 and one or many)
end

local function describe(store)
  local facts = {
    store.layout,
    counted(store.entries, "entry", "entries"),
    counted(store.errors, "error", "errors"),
    counted(store.warnings, "warning", "warnings"),
  }
  if store.index and store.index.line_limit then
    table.insert(facts, ("index %d of %d lines"):format(store.index.lines, store.index.line_limit))
  end
  local place = vim.fn.fnamemodify(store.root, ":~:.")
  local name = place == store.name and place or ("%s in %s"):format(store.name, place)
  return { label = ("%s  (%s)"):format(name, table.concat(facts, ", ")), value = store }
end

local function read(client, arguments)
  local text = server.ask(client, "read", arguments).text
  vim.api.nvim_open_win(buffers.scratch(text, "markdown"), true, { split = "below" })
end

local function stores(client)
  local found = server.ask(client, "stores", { all = true })
  if #found == 0 then
    ui.stop("No memory store is in reach. Create one with :Memls init.")
  end
  local store = ui.select("Open the index of:", vim.tbl_map(describe, found))
  if store.index then
    buffers.open(store.index.path)
  else
    read(client, { store = store.root })
  end
end

local function describe_hit(hit)
  local facts = { hit.trust }
  if hit.age_days then
    table.insert(facts, counted(math.max(0, hit.age_days), "day", "days") .. " old")
  end
  if hit.supersedes then
    table.insert(facts, "successor of a match")
  end
  if hit.warning then
    table.insert(facts, "suspicious instruction")
  end
  if hit.outdated then
    table.insert(facts, "outdated: " .. table.concat(hit.outdated, "; "))
  end
  local place = vim.fn.fnamemodify(hit.path, ":~:.")
  return { label = ("%s:%d  %s  (%s)"):format(place, hit.line, hit.excerpt, table.concat(facts, ", ")), value = hit }
end

local function recall(client, arguments)
  local hits = server.ask(client, "recall", arguments)
  if #hits == 0 then
    return ui.tell("Nothing found.")
  end
  local hit = ui.select("Open:", vim.tbl_map(describe_hit, hits))
  buffers.open(hit.path)
  vim.api.nvim_win_set_cursor(0, { math.min(hit.line, vim.api.nvim_buf_line_count(0)), 0 })
end

return {
  audit = require("memls.audit").show,
  blame = require("memls.history").blame,
  context = require("memls.context").show,
  graph = require("memls.graph").show,
  log = require("memls.history").log,
  queue = require("memls.queue").show,
  read = read,
  recall = recall,
  stores = stores,
}
