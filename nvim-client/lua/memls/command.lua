-- :Memls: its words to arguments, and its completion. The subcommands come from the server's command table.
local code = require("memls.code")
local flow = require("memls.flow")
local graph = require("memls.graph")
local prompts = require("memls.prompts")
local server = require("memls.server")
local sources = require("memls.sources")
local ui = require("memls.ui")
local views = require("memls.views")
local waiting = require("memls.waiting")

local M = {}

local PLACES = { entry = true, store = true, path = true, source = true }

--- Every operation, and the queries that have a view.
local function subcommands(client)
  local all, found = server.commands(client), {}
  for name, command in pairs(all) do
    found[name] = (views[name] or command.writes and command.title ~= "") and command or nil
  end
  found.graph = graph.subcommand(all.graph)
  found.queue = vim.tbl_extend("force", all.entries, { title = "Review Queue" })
  found.next = { title = "Do What the Last Operation Offers", takes = {}, words = {} }
  found.cancel = { title = "Cancel What Is Running", takes = {}, words = {} }
  found.history = vim.tbl_extend("force", all.log, { title = "History of This Note" })
  found.about = vim.tbl_extend("force", all.recall, { title = "Notes About This File", words = { "about" } })
  found.notes = { title = "Notes on the Code at the Cursor", takes = {}, words = {} }
  found.follow = { title = "Update Notes After a Rename", takes = {}, words = {} }
  return found
end

local function sorted_names(commands)
  return vim.fn.sort(vim.tbl_keys(commands))
end

local function value_of(argument, word)
  if argument.type == "integer" then
    return tonumber(word) or ui.stop(argument.name .. " takes a number.")
  elseif PLACES[argument.kind] and word == "%" then
    return vim.api.nvim_buf_get_name(0)
  end
  -- An entry or a store that is no path is a name, for the server to look up.
  local is_new_path = argument.kind == "path" and argument.name ~= "old"
  local is_path = is_new_path or PLACES[argument.kind] and vim.uv.fs_stat(sources.located(word))
  return is_path and sources.located(word) or word
end

--- Gives the words that are no key=value and no +flag to the arguments that take them.
local function take_words(name, command, words, arguments)
  local first = command.takes[command.words[1]]
  if first and first.kind == "source" then
    local function named(word)
      return word == "%" and "buffer" or word
    end
    return sources.take(vim.tbl_map(named, words), arguments)
  elseif first and not PLACES[first.kind] and #first.choices == 0 and #words > 0 and not arguments[first.name] then
    arguments[first.name] = table.concat(words, " ")
    return
  end
  for number, word in ipairs(words) do
    local argument = command.takes[command.words[number]]
    local last = command.takes[command.words[#command.words]]
    if number >= #command.words and last and last.type == "array" then
      arguments[last.name] = vim.list_extend(arguments[last.name] or {}, { value_of(last, word) })
    elseif argument and not arguments[argument.name] then
      arguments[argument.name] = value_of(argument, word)
    else
      ui.stop(("%s has no use for `%s`. See :help :Memls-%s."):format(name, word, name))
    end
  end
end

local function arguments_of(name, command, call)
  local arguments, words = {}, {}
  for _, word in ipairs(vim.list_slice(call.fargs, 2)) do
    local key, value = word:match("^([%w_]+)=(.*)$")
    local keyed, flag = command.takes[key], command.takes[word:match("^%+(.*)")]
    if keyed and keyed.type ~= "boolean" then
      arguments[key] = value_of(keyed, value)
    elseif flag and flag.type == "boolean" then
      arguments[flag.name] = true
    else
      table.insert(words, word)
    end
  end
  if call.range > 0 then
    if not command.takes.text then
      ui.stop(name .. " takes no range.")
    end
    arguments.text = sources.lines(call.line1, call.line2)
    arguments.origin = command.takes.origin and (arguments.origin or sources.origin())
  end
  take_words(name, command, words, arguments)
  return arguments
end

function M.run(call)
  ui.task(function()
    local client = server.client()
    local commands = subcommands(client)
    local names = sorted_names(commands)
    local function described(name)
      return { label = ("%-15s %s"):format(name, commands[name].title), value = name }
    end
    local name = call.fargs[1] or ui.select("memls:", vim.tbl_map(described, names))
    local command = commands[name]
      or ui.stop(("There is no `%s`. Use one of %s."):format(name, table.concat(names, ", ")))
    local arguments = arguments_of(name, command, call)
    if name == "cancel" then
      waiting.cancel(client)
    elseif name == "next" then
      flow.go_on(client)
    elseif name == "about" then
      views.recall(client, vim.tbl_extend("keep", arguments, { about = vim.api.nvim_buf_get_name(0) }))
    elseif name == "history" then
      views.log(client, vim.tbl_extend("keep", arguments, { entry = vim.api.nvim_buf_get_name(0) }))
    elseif name == "notes" then
      code.show(client)
    elseif name == "follow" then
      code.follow(client)
    elseif command.writes then
      flow.run(client, name, arguments)
    else
      views[name](client, prompts.complete(client, command, arguments))
    end
  end)
end

local function values_of(argument, typed)
  -- Completion would run a backtick as a shell command.
  local files = PLACES[argument.kind] and not typed:find("`") and vim.fn.getcompletion(typed, "file") or {}
  local values = vim.tbl_map(function(file)
    return vim.fn.escape(file, " \\")
  end, files)
  return vim.list_extend(values, argument.kind == "source" and { "buffer", "clipboard" } or argument.choices)
end

local function candidates(command, word)
  local key, typed = word:match("^([%w_]+)=(.*)$")
  if command.takes[key] then
    return vim.tbl_map(function(value)
      return key .. "=" .. value
    end, values_of(command.takes[key], typed))
  end
  local first = command.takes[command.words[1]]
  local found = first and values_of(first, word) or {}
  for name, argument in vim.spairs(command.takes) do
    table.insert(found, argument.type == "boolean" and "+" .. name or name .. "=")
  end
  return found
end

function M.complete(word, line)
  local has_server, commands = pcall(function()
    return subcommands(server.client())
  end)
  if not has_server then
    return {}
  end
  local name = line:match("%f[%w]Me%w*%s+(%S+)%s")
  local found = not name and sorted_names(commands) or commands[name] and candidates(commands[name], word) or {}
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, word)
  end, found)
end

return M
