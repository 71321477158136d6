-- :Memls graph: the page and the diagrams, and the graph's answers as pickers and a quickfix list.
local buffers = require("memls.buffers")
local server = require("memls.server")
local ui = require("memls.ui")

local M = {}

--- How a neighbour stands to the note, in the order of the list.
local RELATIONS = {
  { kind = "supersede", neighbour = "target", label = "→ superseded by" },
  { kind = "link", neighbour = "target", label = "→ links to" },
  { kind = "source", neighbour = "target", label = "→ built from" },
  { kind = "supersede", neighbour = "source", label = "← supersedes" },
  { kind = "link", neighbour = "source", label = "← linked from" },
  { kind = "source", neighbour = "source", label = "← source of" },
}
local QUICKFIX_TYPES = { error = "E", quarantined = "E", warning = "W" }

local function fetch(client, arguments)
  local text = server.ask(client, "graph", vim.tbl_extend("force", arguments, { format = "json" })).text
  return vim.json.decode(text, { luanil = { object = true } })
end

local function current_file()
  local name = vim.api.nvim_buf_get_name(0)
  return vim.bo.buftype == "" and vim.uv.fs_realpath(name) or nil
end

local function described(node)
  local facts = { node.topic }
  for _, noun in ipairs({ "error", "warning" }) do
    local number = node[noun .. "s"]
    if number > 0 then
      table.insert(facts, ("%d %s%s"):format(number, noun, number == 1 and "" or "s"))
    end
  end
  vim.list_extend(facts, { node.trust })
  vim.list_extend(facts, { node.retired })
  return ("%s  (%s)"):format(node.title, table.concat(facts, ", "))
end

local function pick_note(prompt, nodes)
  local function choice(node)
    return { label = described(node) .. "  " .. node.name, value = node.path }
  end
  buffers.open(ui.select(prompt, vim.tbl_map(choice, nodes)))
end

--- Notes before reports and sources, and then by topic and title.
local function in_reading_order(nodes)
  local function key(node)
    return table.concat({ node.category, node.topic, node.title:lower() }, "\1")
  end
  table.sort(nodes, function(one, other)
    return key(one) < key(other)
  end)
  return nodes
end

local views = {}

function views.neighbours(client, arguments)
  arguments.around = arguments.around or current_file() or ui.stop("Open a note first, or name one with around=.")
  local graph = fetch(client, arguments)
  local joined, items = {}, {}
  for _, edge in ipairs(graph.edges) do
    local side = edge.source == graph.centre and "target" or "source"
    joined[edge.kind .. side .. edge[side]] = true
  end
  local nodes = in_reading_order(graph.nodes)
  for _, relation in ipairs(RELATIONS) do
    for _, node in ipairs(nodes) do
      if joined[relation.kind .. relation.neighbour .. node.path] then
        local text, type = ui.one_line(relation.label .. " " .. described(node)), QUICKFIX_TYPES[node.health]
        table.insert(items, { bufnr = buffers.note(node.path), lnum = 1, text = text, type = type })
      end
    end
  end
  if #items == 0 then
    return ui.tell("No note links to this one, and it links to none.")
  end
  vim.fn.setqflist({}, " ", { title = "memls neighbours of " .. vim.fs.basename(graph.centre), items = items })
  vim.cmd("botright copen")
end

function views.topics(client, arguments)
  local topics, by_name = {}, {}
  for _, node in ipairs(in_reading_order(fetch(client, arguments).nodes)) do
    -- Reports and sources are topics of their own, at the end.
    local name = node.category == "note" and node.topic or ("[%ss]"):format(node.category)
    if not by_name[name] then
      by_name[name] = { name = name, nodes = {}, unwell = 0 }
      table.insert(topics, by_name[name])
    end
    table.insert(by_name[name].nodes, node)
    by_name[name].unwell = by_name[name].unwell + (QUICKFIX_TYPES[node.health] and 1 or 0)
  end
  if #topics == 0 then
    return ui.tell("There are no notes yet.")
  end
  local function choice(topic)
    local unwell = topic.unwell > 0 and (", %d to look at"):format(topic.unwell) or ""
    return { label = ("%s  (%d%s)"):format(topic.name, #topic.nodes, unwell), value = topic }
  end
  local topic = ui.select("Topic:", vim.tbl_map(choice, topics))
  pick_note(topic.name .. ":", topic.nodes)
end

function views.find(client, arguments)
  arguments.find = arguments.find or ui.input({ prompt = "Find a note: " })
  local nodes = fetch(client, arguments).nodes
  if #nodes == 0 then
    return ui.tell("No note has all these words in its title, path, type or tags.")
  end
  pick_note("Open:", nodes)
end

function views.html(client, arguments)
  arguments.format = "html"
  -- The server refuses a file that is no note, and the page then opens on the overview.
  local here = current_file()
  local drawing = here and server.try(client, "graph", vim.tbl_extend("keep", arguments, { around = here }))
  local text = (drawing or server.ask(client, "graph", arguments)).text
  local folder = vim.fs.joinpath(vim.fn.stdpath("cache"), "memls")
  local path = vim.fs.joinpath(folder, "graph.html")
  vim.fn.mkdir(folder, "p", "0700")
  vim.fn.writefile(vim.split(text, "\n"), path, "b")
  local _, problem = vim.ui.open(path)
  ui.tell((problem and "No browser could be opened. The graph is in " or "The graph is in ") .. path)
end

--- The server's command, whose first word may also name a view. Any further words are searched for.
function M.subcommand(command)
  local graph = vim.deepcopy(command)
  vim.list_extend(graph.takes.format.choices, { "neighbours", "topics", "find" })
  graph.takes.find.type = "array"
  graph.words = { "format", "find" }
  return graph
end

function M.show(client, arguments)
  local format = arguments.format or "html"
  if type(arguments.find) == "table" then
    arguments.find = table.concat(arguments.find, " ")
  end
  if views[format] then
    return views[format](client, arguments)
  end
  local text = server.ask(client, "graph", arguments).text
  vim.api.nvim_open_win(buffers.scratch(text, format), true, { split = "below" })
end

return M
