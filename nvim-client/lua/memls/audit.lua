-- What needs judgement: choose an item, see its notes side by side, give a verdict, and choose the next.
local buffers = require("memls.buffers")
local flow = require("memls.flow")
local server = require("memls.server")
local ui = require("memls.ui")
local waiting = require("memls.waiting")

local M = {}

--- The window of an item's second quote, which the next item uses again.
---@type integer?
local beside

local function describe(item)
  local names = table.concat(vim.tbl_map(vim.fs.basename, item.paths), ", ")
  return { label = ("%s: %s  %s"):format(item.kind, names, item.reason), value = item }
end

local function go_to(line)
  vim.api.nvim_win_set_cursor(0, { math.min(line, vim.api.nvim_buf_line_count(0)), 0 })
  vim.cmd("normal! zvzz")
end

local function show_evidence(first, second)
  if beside and vim.api.nvim_win_is_valid(beside) then
    -- It stays if it is the last window, or holds changes that would be lost.
    pcall(vim.api.nvim_win_close, beside, false)
  end
  buffers.open(first.path)
  go_to(first.line)
  if second then
    beside = vim.api.nvim_open_win(buffers.note(second.path), false, { split = "right" })
    vim.api.nvim_win_call(beside, function()
      go_to(second.line)
    end)
  end
  vim.cmd.redraw()
end

--- What the code had, and what it has now.
local function code_lines(item)
  local lines = {}
  for _, quote in ipairs(item.evidence) do
    lines[#lines + 1] = quote.now
  end
  for _, line in ipairs(item.code and item.code.before or {}) do
    lines[#lines + 1] = "- " .. line
  end
  for _, line in ipairs(item.code and item.code.after or {}) do
    lines[#lines + 1] = "+ " .. line
  end
  return lines
end

--- Returns whether to go on.
local function settle(client, item)
  show_evidence(item.evidence[1], item.code or item.evidence[2])
  local choices = vim.tbl_map(function(action)
    return { label = action.title, value = action }
  end, item.actions)
  vim.list_extend(choices, { { label = "Edit the notes", value = "edit" }, { label = "Back to the list", value = "back" } })
  for _, line in ipairs(code_lines(item)) do
    table.insert(choices, { label = "  " .. line, value = "back" })
  end
  local action = ui.select(item.reason, choices)
  if action.command == "stand" then
    -- It changes no note, so there is nothing to preview.
    server.ask(client, action.command, action.arguments)
  elseif action.command then
    flow.run(client, action.command, action.arguments)
  end
  return action ~= "edit"
end

function M.show(client, arguments)
  repeat
    local items, refusal = waiting.try(client, "audit", arguments)
    if refusal then
      ui.stop(refusal.message)
    elseif #items == 0 then
      return ui.tell("Nothing needs judgement.")
    end
  until not settle(client, ui.select("Judge:", vim.tbl_map(describe, items)))
end

return M
