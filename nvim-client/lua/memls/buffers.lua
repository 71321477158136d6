-- Keeping buffers in step with the disk. Buffers go by number, so a file's name never reaches an Ex command.
local M = {}

local function real(path)
  -- The file itself may be gone.
  local folder = vim.uv.fs_realpath(vim.fs.dirname(path))
  return folder and vim.fs.joinpath(folder, vim.fs.basename(path)) or path
end

---@return integer?
local function loaded(path)
  local wanted = real(path)
  return vim.iter(vim.api.nvim_list_bufs()):find(function(buffer)
    return vim.api.nvim_buf_is_loaded(buffer) and real(vim.api.nvim_buf_get_name(buffer)) == wanted
  end)
end

--- The buffer for a note. A note can hold text from anywhere, so its modelines are not read.
function M.note(path)
  local buffer = vim.fn.bufadd(vim.fn.fnamemodify(path, ":."))
  if not vim.b[buffer].memls_note then
    vim.b[buffer].memls_note = true
    vim.api.nvim_create_autocmd("BufReadPre", { buffer = buffer, command = "setlocal nomodeline" })
  end
  return buffer
end

local function show(window, buffer)
  vim.bo[buffer].buflisted = true
  vim.api.nvim_win_set_buf(window, buffer)
end

function M.open(path)
  local buffer = M.note(path)
  local window = vim.fn.bufwinid(buffer)
  if window ~= -1 then
    return vim.api.nvim_set_current_win(window)
  end
  if vim.bo.buftype == "quickfix" then
    vim.cmd.wincmd("p")
  end
  if vim.wo.winfixbuf or vim.bo.modified and not vim.o.hidden then
    vim.cmd.split()
  end
  show(0, buffer)
end

--- An unlisted, read-only buffer of text from a store.
function M.scratch(text, filetype)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(text:gsub("\n$", ""), "\r?\n"))
  local options = vim.bo[buffer]
  options.modeline, options.modifiable, options.bufhidden = false, false, "wipe"
  options.filetype = filetype
  return buffer
end

--- The buffers of these files that have changes to save.
function M.modified(uris)
  return vim
    .iter(uris)
    :map(vim.uri_to_fname)
    :map(loaded)
    :filter(function(buffer)
      return vim.bo[buffer].modified
    end)
    :totable()
end

function M.save(buffers)
  for _, buffer in ipairs(buffers) do
    vim.api.nvim_buf_call(buffer, function()
      vim.cmd("silent update")
    end)
  end
end

---@param erase boolean? Also drop the undo history, which holds the old text.
local function reload(buffer, erase)
  if vim.bo[buffer].modified or not vim.uv.fs_stat(vim.api.nvim_buf_get_name(buffer)) then
    return
  end
  local autoread, undoreload = vim.go.autoread, vim.o.undoreload
  local modelines = vim.o.modelines
  vim.go.autoread, vim.o.modelines, vim.o.undoreload = true, 0, erase and 0 or undoreload
  local ok, problem = pcall(vim.cmd, ("silent checktime %d"):format(buffer))
  vim.go.autoread, vim.o.modelines, vim.o.undoreload = autoread, modelines, undoreload
  assert(ok, problem)
end

--- An agent may have written since a buffer was read, and a plan is made from the disk.
function M.catch_up(client)
  vim.iter(vim.tbl_keys(client.attached_buffers)):filter(vim.api.nvim_buf_is_loaded):each(reload)
end

--- Closes `old`, but none of its windows: they show `path`, or else another buffer.
local function replace(old, path)
  if vim.bo[old].modified then
    return
  end
  local new = path and M.note(path)
  if new then
    vim.bo[new].buflisted = vim.bo[old].buflisted
  end
  for _, window in ipairs(vim.fn.win_findbuf(old)) do
    vim.api.nvim_win_call(window, function()
      local view, other = vim.fn.winsaveview(), vim.fn.bufnr("#")
      if new then
        show(0, new)
        vim.fn.winrestview(view)
      else
        local is_usable = other ~= old
          and vim.fn.buflisted(other) == 1
          and vim.uv.fs_stat(vim.api.nvim_buf_get_name(other))
        show(0, is_usable and other or vim.api.nvim_create_buf(true, false))
      end
    end)
  end
  if vim.api.nvim_buf_is_valid(old) then
    vim.api.nvim_buf_delete(old, {})
  end
end

--- After an operation: reloads what it edited, follows what it moved, and closes what it deleted.
function M.follow(outcome)
  for _, file in ipairs(outcome.files) do
    local buffer = loaded(file.from or file.path)
    if buffer and file.action == "move" then
      replace(buffer, file.path)
    elseif buffer and file.action == "delete" then
      replace(buffer)
    elseif buffer then
      reload(buffer, not outcome.reversible)
    end
  end
end

return M
