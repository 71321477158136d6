-- What an agent reads when it works on the current file, in a window that follows that file.
local buffers = require("memls.buffers")
local cut = require("memls.cut")
local server = require("memls.server")
local ui = require("memls.ui")

local M = {}

---@type { buffer: integer, client: vim.lsp.Client, arguments: table, files: table<integer, table> }?
local view

--- The lines of the view, and the file that each stands for.
local function render(path, agent, files)
  local title = ("%s, as %s reads it"):format(vim.fn.fnamemodify(path, ":~:."), agent)
  local lines, rows, depths, totals = { ui.one_line(title) }, {}, {}, {}
  for _, file in ipairs(files) do
    totals[file.when] = (totals[file.when] or 0) + file.tokens
  end
  for _, file in ipairs(files) do
    if totals[file.when] then
      local heading = file.when:gsub("^%l", string.upper)
      vim.list_extend(lines, { "", ("%s: about %d tokens"):format(heading, totals[file.when]) })
      totals[file.when] = nil
    end
    depths[file.path] = (depths[file.imported_by] or 0) + 1
    local about = table.concat(vim.list_extend({ file.reason }, file.marks), "; ")
    local name = ("  "):rep(depths[file.path]) .. vim.fn.fnamemodify(file.path, ":~:.")
    table.insert(lines, ui.one_line(("%-36s %6d  %s"):format(name, file.tokens, about)))
    rows[#lines] = file
  end
  return #files > 0 and lines or { lines[1], "", "The agent loads no instructions here." }, rows
end

local function draw(shown, files)
  local lines
  lines, shown.files = render(shown.arguments.path or vim.fn.getcwd(), shown.arguments.agent or "claude", files)
  vim.bo[shown.buffer].modifiable = true
  vim.api.nvim_buf_set_lines(shown.buffer, 0, -1, true, lines)
  vim.bo[shown.buffer].modifiable = false
end

local function current_file()
  local name = vim.api.nvim_buf_get_name(0)
  return vim.bo.buftype == "" and name ~= "" and name or nil
end

function M.refresh()
  local shown = view
  if not shown then
    return
  end
  ui.task(function()
    local path = shown.arguments.path
    local files = server.try(shown.client, "context", shown.arguments)
    if files and view == shown and shown.arguments.path == path then
      draw(shown, files)
    end
  end)
end

local function open_row()
  local file = view and view.files[vim.fn.line(".")]
  if file then
    vim.cmd.wincmd("p")
    buffers.open(file.path)
    vim.fn.cursor(file.cut_at_line or 1, 1)
  end
end

function M.show(client, arguments)
  arguments.path = arguments.path or current_file()
  local files = server.ask(client, "context", arguments)
  cut.agent = arguments.agent
  cut.refresh(client)
  if view then
    vim.api.nvim_buf_delete(view.buffer, {})
  end
  local buffer, group = buffers.scratch("", "memls-context"), vim.api.nvim_create_augroup("memls-context", {})
  view = { buffer = buffer, client = client, arguments = arguments, files = {} }
  draw(view, files)
  vim.wo[vim.api.nvim_open_win(buffer, false, { split = "below", height = 12 })].wrap = false
  vim.keymap.set("n", "<CR>", open_row, { buffer = buffer, desc = "Open this file" })
  vim.keymap.set("n", "q", vim.cmd.close, { buffer = buffer, desc = "Close the view" })
  vim.api.nvim_create_autocmd("BufEnter", {
    group = group,
    callback = function()
      arguments.path = current_file() or arguments.path
      M.refresh()
    end,
  })
  vim.api.nvim_create_autocmd("BufWipeout", {
    group = group,
    buffer = buffer,
    callback = function()
      view = nil
      vim.api.nvim_del_augroup_by_id(group)
    end,
  })
end

return M
