-- The diff of a dry run, in a floating window.
local buffers = require("memls.buffers")
local ui = require("memls.ui")

local M = {}

local namespace = vim.api.nvim_create_namespace("memls.preview")

--- Each has a digit for its key.
local MOST_OFFERS = 9

function M.item_text(item)
  return ("%s: %s"):format(item.id:sub(#item.kind + 2), item.description)
end

---@return { [1]: string, [2]: string }[] lines Each with its highlight.
local function heading(plan)
  local lines = { { plan.title, "Title" } }
  if not plan.reversible then
    table.insert(lines, { "This cannot be undone.", "DiagnosticError" })
  end
  for _, note in ipairs(plan.notes) do
    table.insert(lines, { note, "DiagnosticWarn" })
  end
  for _, item in ipairs(plan.result.items or {}) do
    table.insert(lines, { (item.skipped and "[ ] " or "[x] ") .. M.item_text(item), "Normal" })
  end
  for number, offer in ipairs(vim.list_slice(plan.offers, 1, MOST_OFFERS)) do
    table.insert(lines, { ("Press %d instead: %s"):format(number, offer.title), "Question" })
  end
  -- Forget shows the whole entry first.
  for line in vim.gsplit(plan.result.shown or "", "\r?\n", { trimempty = true }) do
    table.insert(lines, { "│ " .. line, "Comment" })
  end
  return lines
end

local function float(buffer, files, has_items)
  local width, room = math.min(110, math.max(1, vim.o.columns - 6)), math.max(1, vim.o.lines - 6)
  local place = { relative = "editor", width = width, height = room, row = 1, col = (vim.o.columns - width) / 2 - 1 }
  local window = vim.api.nvim_open_win(
    buffer,
    true,
    vim.tbl_extend("error", place, {
      style = "minimal",
      border = "rounded",
      title = (" memls: %d %s "):format(files, files == 1 and "file" or "files"),
      footer = has_items and " a: apply   d: drop or restore an item   q: cancel " or " a: apply   q: cancel ",
      footer_pos = "right",
    })
  )
  vim.wo[window][0].wrap, vim.wo[window][0].foldenable = true, false
  vim.wo[window][0].winhighlight = "NormalFloat:Normal"
  vim.api.nvim_win_set_height(window, math.min(room, vim.api.nvim_win_text_height(window, {}).all))
  return window
end

--- What the user chose to do with the plan. Leaving the window in any other way cancels.
---@return "apply"|"drop"|"cancel"|table choice A table is one of the plan's offers.
function M.choice(plan)
  local lines = heading(plan)
  local above = vim
    .iter(lines)
    :map(function(line)
      return ui.one_line(line[1])
    end)
    :join("\n")
  local buffer = buffers.scratch(above .. "\n\n" .. plan.diff, "diff")
  for number, line in ipairs(lines) do
    vim.api.nvim_buf_set_extmark(buffer, namespace, number - 1, 0, { end_row = number, hl_group = line[2] })
  end
  local has_items = #(plan.result.items or {}) > 0
  local window, chosen = float(buffer, #plan.files, has_items), "cancel"
  local function close()
    if vim.api.nvim_win_is_valid(window) then
      vim.api.nvim_win_close(window, true)
    end
  end
  local keys = { a = "apply", d = has_items and "drop" or nil, q = "cancel", ["<Esc>"] = "cancel" }
  for number = 1, MOST_OFFERS do
    keys[tostring(number)] = plan.offers[number]
  end
  for key, answer in pairs(keys) do
    vim.keymap.set("n", key, function()
      chosen = answer
      close()
    end, { buffer = buffer, nowait = true, desc = "memls: " .. (answer.title or answer) })
  end
  vim.api.nvim_create_autocmd("WinLeave", { buffer = buffer, callback = vim.schedule_wrap(close) })
  ui.await(function(done)
    vim.api.nvim_create_autocmd("BufWipeout", { buffer = buffer, callback = done })
  end)
  return chosen
end

return M
