-- :Memls: its words to arguments, and its completion.
local flow = require("memls.flow")
local prompts = require("memls.prompts")
local server = require("memls.server")
local sources = require("memls.sources")
local ui = require("memls.ui")

local M = {}

local commands = vim.tbl_extend("error", require("memls.operations"), require("memls.views"))
local names = vim.tbl_keys(commands)
table.sort(names)

local PLACES = { entry = true, store = true, path = true, source = true }

--- Each key that the command takes as key=value, with its prompt.
local function keys_of(command)
  local keys = { store = { kind = "store" } }
  for _, key in ipairs(command.keys or {}) do
    keys[key] = { kind = "text" }
  end
  for _, prompt in ipairs(command.prompts or {}) do
    if prompt.key and prompt.kind ~= "source" then
      keys[prompt.key] = prompt
    end
  end
  return keys
end

local function value_of(prompt, word)
  if PLACES[prompt.kind] and word == "%" then
    return vim.api.nvim_buf_get_name(0)
  end
  -- An entry or a store that is no path is a name, for the server to look up.
  local is_path = prompt.kind == "path" or PLACES[prompt.kind] and vim.uv.fs_stat(sources.located(word))
  return is_path and sources.located(word) or word
end

local function arguments_of(name, call)
  local command, arguments, words = commands[name], {}, {}
  local keys, first = keys_of(command), (command.prompts or {})[1]
  for _, word in ipairs(vim.list_slice(call.fargs, 2)) do
    local key, value = word:match("^([%w_]+)=(.*)$")
    if keys[key] then
      arguments[key] = value_of(keys[key], value)
    elseif vim.startswith(word, "+") and vim.list_contains(command.flags or {}, word:sub(2)) then
      arguments[word:sub(2)] = true
    else
      table.insert(words, word)
    end
  end
  local takes_sources = first and first.kind == "source"
  if call.range > 0 then
    if not (keys.text or takes_sources) then
      ui.stop(name .. " takes no range.")
    end
    arguments.text = sources.lines(call.line1, call.line2)
    arguments.origin = takes_sources and (arguments.origin or sources.origin()) or nil
  end
  if takes_sources then
    sources.take(
      vim.tbl_map(function(word)
        return word == "%" and "buffer" or word
      end, words),
      arguments
    )
  elseif first and first.kind == "text" and #words > 0 and not arguments[first.key] then
    arguments[first.key] = table.concat(words, " ")
  else
    for number, word in ipairs(words) do
      local prompt = (command.prompts or {})[number]
      if not (prompt and (PLACES[prompt.kind] or prompt.kind == "choice")) or arguments[prompt.key] then
        ui.stop(("%s has no use for `%s`. See :help :Memls-%s."):format(name, word, name))
      end
      arguments[prompt.key] = value_of(prompt, word)
    end
  end
  return arguments
end

function M.run(call)
  ui.task(function()
    local name = call.fargs[1]
      or ui.select(
        "memls:",
        vim.tbl_map(function(each)
          return { label = ("%-15s %s"):format(each, commands[each].about), value = each }
        end, names)
      )
    local command = commands[name]
      or ui.stop(("There is no `%s`. Use one of %s."):format(name, table.concat(names, ", ")))
    local arguments, client = arguments_of(name, call), server.client()
    if command.show then
      prompts.complete(client, command.prompts or {}, arguments)
      command.show(client, arguments)
    else
      flow.run(client, name, arguments)
    end
  end)
end

local function values_of(prompt, typed)
  if prompt.kind == "choice" then
    return vim.list_slice(prompt.choices)
  end
  -- Completion would run a backtick as a shell command.
  local files = PLACES[prompt.kind] and not typed:find("`") and vim.fn.getcompletion(typed, "file") or {}
  local values = vim.tbl_map(function(file)
    return vim.fn.escape(file, " \\")
  end, files)
  return vim.list_extend(values, prompt.kind == "source" and { "buffer", "clipboard" } or {})
end

function M.complete(word, line)
  local name = line:match("%f[%w]Me%w*%s+(%S+)%s")
  local command, found = commands[name], name and {} or names
  if command then
    local keys, key, typed = keys_of(command), word:match("^([%w_]+)=(.*)$")
    if keys[key] then
      found = vim.tbl_map(function(value)
        return key .. "=" .. value
      end, values_of(keys[key], typed))
    else
      found = command.prompts and values_of(command.prompts[1], word) or {}
      for each in vim.spairs(keys) do
        table.insert(found, each .. "=")
      end
      for _, flag in ipairs(command.flags or {}) do
        table.insert(found, "+" .. flag)
      end
    end
  end
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, word)
  end, found)
end

return M
