-- A window for an answer of several paragraphs. It ends as a commit message does: by writing and closing it.
local buffers = require("memls.buffers")
local ui = require("memls.ui")

local M = {}

local function label(window, text)
  vim.wo[window][0].winbar = ui.one_line(text):gsub("%%", "%%%%")
end

--- The text as it was last written. If it never was, the task ends.
function M.text(question)
  local buffer, written = buffers.scratch(question.initial or "", "markdown"), nil
  vim.api.nvim_buf_set_name(buffer, ("memls://new-text/%d"):format(buffer))
  local options = vim.bo[buffer]
  options.buftype, options.modifiable, options.modified = "acwrite", true, false
  local window = vim.api.nvim_open_win(buffer, true, { split = "below", win = -1 })
  label(window, question.prompt .. ". :wq shows the diff, and :q! cancels.")
  local source = question.beside and question.beside ~= "" and buffers.scratch(question.beside, "markdown")
  if source then
    label(vim.api.nvim_open_win(source, false, { split = "right", win = window }), "The source")
  end
  vim.api.nvim_create_autocmd("BufWriteCmd", {
    buffer = buffer,
    callback = function()
      written = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n")
      options.modified = false
    end,
  })
  ui.await(function(done)
    vim.api.nvim_create_autocmd("BufWipeout", { buffer = buffer, callback = done })
  end)
  if source and vim.api.nvim_buf_is_valid(source) then
    vim.api.nvim_buf_delete(source, {})
  end
  return written and written:find("%S") and written or ui.stop("Nothing was written.")
end

return M
