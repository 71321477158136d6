-- An audit item, and the change that a verdict would make, as the lines of a sheet.
local M = {}

vim.api.nvim_set_hl(0, "MemlsQuote", { link = "Visual", default = true })
vim.api.nvim_set_hl(0, "MemlsKey", { link = "CurSearch", default = true })

local MARKS = { quote = "MemlsQuote", key = "MemlsKey" }
local LABELS = { was = "Removed", now = "Added" }
local SIGNS = { ["-"] = "Removed", ["+"] = "Added" }

local function add_excerpt(lines, excerpt)
  table.insert(lines, { { ("%s:%d"):format(excerpt.name, excerpt.line), "Directory" }, excerpt = excerpt })
  for _, line in ipairs(excerpt.lines) do
    local pieces = { { ("%5s  "):format(line.label), LABELS[line.label] or "LineNr" }, excerpt = excerpt }
    for _, run in ipairs(line.runs) do
      table.insert(pieces, { run.text, MARKS[run.mark] })
    end
    table.insert(lines, pieces)
  end
  if excerpt.remark ~= "" then
    table.insert(lines, { { "       " .. excerpt.remark, "DiagnosticWarn" }, excerpt = excerpt })
  end
end

--- Each line of an excerpt has that `excerpt`, for opening its file.
---@return memls.Line[]
function M.of_item(item)
  local lines = { { { item.reason, "Title" } } }
  for _, row in ipairs(item.excerpts) do
    table.insert(lines, {})
    for _, excerpt in ipairs(row) do
      add_excerpt(lines, excerpt)
    end
  end
  return lines
end

---@return memls.Line[]
function M.of_plan(plan)
  local lines = {}
  for _, note in ipairs(plan.notes) do
    table.insert(lines, { { note, "DiagnosticWarn" } })
  end
  for _, line in ipairs(plan.changes) do
    table.insert(lines, { { line, SIGNS[line:sub(1, 1)] or "Directory" } })
  end
  return lines
end

return M
