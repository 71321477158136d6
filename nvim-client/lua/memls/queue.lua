-- What waits for a review, as a quickfix list that keeps itself current.
local buffers = require("memls.buffers")
local server = require("memls.server")
local ui = require("memls.ui")

local M = {}

local ORDER = { "quarantined", "flagged", "unverified" }

---@type { id: integer, client: vim.lsp.Client, arguments: table }?
local shown

local function items_of(entries)
  local items = {}
  for _, state in ipairs(ORDER) do
    for _, entry in ipairs(entries) do
      if entry.review == state then
        local text = ("%s: %s"):format(state, ui.one_line(entry.title))
        table.insert(items, { bufnr = buffers.note(entry.path), lnum = 1, text = text })
      end
    end
  end
  return items
end

function M.show(client, arguments)
  local items = items_of(server.ask(client, "entries", arguments))
  if #items == 0 then
    return ui.tell("Nothing waits for a review.")
  end
  vim.fn.setqflist({}, " ", { title = "memls review queue", items = items })
  shown = { id = vim.fn.getqflist({ id = 0 }).id, client = client, arguments = arguments }
  vim.cmd("botright copen")
end

function M.refresh(client)
  local list = shown
  if not list or list.client ~= client or vim.fn.getqflist({ id = 0 }).id ~= list.id then
    return
  end
  ui.task(function()
    local entries = server.try(client, "entries", list.arguments)
    if entries then
      local items, at = items_of(entries), vim.fn.getqflist({ id = list.id, idx = 0 }).idx
      vim.fn.setqflist({}, "r", { id = list.id, items = items, idx = math.max(1, math.min(at, #items)) })
    end
  end)
end

return M
