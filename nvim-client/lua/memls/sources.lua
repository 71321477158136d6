-- Where text comes from.
local ui = require("memls.ui")

local M = {}

--- Lines of the current buffer: by default, all.
function M.lines(first, last)
  return table.concat(vim.api.nvim_buf_get_lines(0, (first or 1) - 1, last or -1, false), "\n") .. "\n"
end

--- How a source's record names the current buffer.
function M.origin()
  return vim.bo.buftype == "" and vim.fn.bufname() ~= "" and vim.fn.expand("%:~:.") or "pasted text"
end

--- A URL as it is, and a path from the working folder.
function M.located(written)
  return written:match("^%a[%w+.-]*://") and written or vim.fs.abspath(written)
end

function M.from(folder, path)
  return path:match("^%a?:?[/\\]") and path or vim.fs.joinpath(folder, path)
end

function M.clipboard()
  if vim.fn.has("clipboard") == 0 then
    ui.stop("Neovim has no clipboard provider. See :help clipboard.")
  end
  return vim.fn.getreg("+")
end

--- Fills in ingest's arguments from `buffer`, `clipboard`, or files and URLs.
function M.take(words, arguments)
  for _, word in ipairs(words) do
    if word == "buffer" then
      arguments.text, arguments.origin = M.lines(), arguments.origin or M.origin()
    elseif word == "clipboard" then
      arguments.text, arguments.origin = M.clipboard(), arguments.origin or "clipboard"
    else
      arguments.sources = vim.list_extend(arguments.sources or {}, { M.located(word) })
    end
  end
end

return M
