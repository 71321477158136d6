-- How the answer of each subcommand that only reads is shown.
local buffers = require("memls.buffers")
local server = require("memls.server")
local ui = require("memls.ui")

local function show_text(text, filetype)
  vim.api.nvim_open_win(buffers.scratch(text, filetype), true, { split = "below" })
end

local function graph(client, arguments)
  arguments.format = arguments.format or "html"
  local text = server.ask(client, "graph", arguments).text
  if arguments.format ~= "html" then
    return show_text(text, arguments.format)
  end
  local folder = vim.fs.joinpath(vim.fn.stdpath("cache"), "memls")
  local path = vim.fs.joinpath(folder, "graph.html")
  vim.fn.mkdir(folder, "p", "0700")
  vim.fn.writefile(vim.split(text, "\n"), path, "b")
  local _, problem = vim.ui.open(path)
  ui.tell((problem and "No browser could be opened. The graph is in " or "The graph is in ") .. path)
end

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
  show_text(server.ask(client, "read", arguments).text, "markdown")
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
  context = require("memls.context").show,
  graph = graph,
  queue = require("memls.queue").show,
  read = read,
  recall = recall,
  stores = stores,
}
