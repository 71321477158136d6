-- A read-only window of highlighted text with keys of its own.
local buffers = require("memls.buffers")
local ui = require("memls.ui")

local M = {}

local namespace = vim.api.nvim_create_namespace("memls.sheet")

---@alias memls.Line { [1]: string, [2]: string? }[] Pieces of text, each with its highlight.

--- Opens across the bottom of the tab page, and takes the cursor.
---@return integer window, integer buffer
function M.open(filetype)
  local buffer = buffers.scratch("", filetype)
  local window = vim.api.nvim_open_win(buffer, true, { split = "below", win = -1 })
  local options = vim.wo[window][0]
  options.number, options.relativenumber, options.list, options.spell = false, false, false, false
  options.signcolumn, options.foldcolumn, options.foldenable, options.winfixbuf = "no", "0", false, true
  options.diff, options.scrollbind, options.cursorbind = false, false, false
  options.wrap, options.linebreak, options.breakindent = true, true, true
  return window, buffer
end

---@param lines memls.Line[]
function M.draw(buffer, lines)
  local texts, marks = {}, {}
  for number, pieces in ipairs(lines) do
    local text = ""
    for _, piece in ipairs(pieces) do
      local start = #text
      text = text .. ui.one_line(piece[1])
      marks[#marks + 1] = piece[2] and { number - 1, start, { end_col = #text, hl_group = piece[2] } }
    end
    texts[number] = text
  end
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, texts)
  vim.bo[buffer].modifiable = false
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for _, mark in ipairs(marks) do
    vim.api.nvim_buf_set_extmark(buffer, namespace, unpack(mark))
  end
end

--- Replaces the buffer's keys. Each runs as a task.
---@param keys { key: string, title: string, press: function }[]
function M.bind(buffer, keys)
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd("nmapclear <buffer>")
  end)
  for _, each in ipairs(keys) do
    vim.keymap.set("n", each.key, function()
      ui.task(each.press)
    end, { buffer = buffer, nowait = true, desc = "memls: " .. ui.one_line(each.title) })
  end
end

--- The keys and their titles, as many to a line as fit.
---@return memls.Line[]
function M.legend(keys, width)
  local lines, room = {}, 0
  for _, each in ipairs(keys) do
    local needed = vim.fn.strdisplaywidth(each.key .. each.title) + 4
    if needed > room then
      lines[#lines + 1], room = {}, width
    end
    vim.list_extend(lines[#lines], { { each.key, "Special" }, { (" %s   "):format(each.title) } })
    room = room - needed
  end
  return lines
end

return M
