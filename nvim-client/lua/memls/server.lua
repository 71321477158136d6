-- Finding the server, and asking it things from a task.
local ui = require("memls.ui")

local M = {}

local START_MILLISECONDS = 30000
local MOST_CRASHES = 3
local CRASH_MEMORY_SECONDS = 180
local tables = setmetatable({}, { __mode = "k" })
--- By client id, the callbacks of the requests that have no answer yet.
local waiting = vim.defaulttable(function()
  return {}
end)
--- By root folder, when the latest crashes were.
local crashes = {}
--- By root folder, the buffers whose server was not started again.
local orphans = {}

function M.within(path, folder)
  return vim.fs.relpath(folder, path) ~= nil
end

--- The project that holds `path`. Never the home folder or one above it, which the server would have to search.
---@return string?
function M.root_of(path)
  local here = vim.fn.getcwd()
  local root = vim.fs.root(path, ".git") or vim.fs.root(path, ".memls.toml") or M.within(path, here) and here
  return root and not M.within(vim.uv.os_homedir(), root) and root or nil
end

--- The running server of the project that holds `path`.
---@return vim.lsp.Client?
function M.serving(path)
  local root = path ~= "" and M.root_of(path)
  return vim.iter(vim.lsp.get_clients({ name = "memls" })):find(function(client)
    return root and client.root_dir == root and not client:is_stopped()
  end)
end

local function attach_all(id, buffers)
  for _, buffer in ipairs(buffers) do
    if vim.api.nvim_buf_is_loaded(buffer) then
      vim.lsp.buf_attach_client(buffer, id)
    end
  end
end

local function recover(config, buffers)
  local root = config.root_dir or ""
  crashes[root] = vim.tbl_filter(function(time)
    return os.time() - time < CRASH_MEMORY_SECONDS
  end, crashes[root] or {})
  table.insert(crashes[root], os.time())
  local id = #crashes[root] < MOST_CRASHES and vim.lsp.start(config, { attach = false })
  if id then
    return attach_all(id, buffers)
  end
  crashes[root], orphans[root] = nil, buffers
  ui.tell("The server keeps crashing. Any :Memls command starts it again. See :checkhealth memls.", vim.log.levels.ERROR)
end

--- Neovim neither answers the requests of a server that has ended, nor starts one again that crashed.
function M.exited(id, code, signal)
  for done in pairs(waiting[id]) do
    done({ message = "The server stopped before it finished. Try again." })
  end
  waiting[id] = nil
  local client = vim.lsp.get_client_by_id(id)
  -- One that never started would fail again. A forced stop ends the server with SIGTERM.
  if client and client.initialized and (code ~= 0 or signal ~= 0 and signal ~= vim.uv.constants.SIGTERM) then
    local config, buffers = client.config, vim.tbl_keys(client.attached_buffers)
    vim.schedule(function()
      -- Findings in files that are not open would outlive their server.
      vim.diagnostic.reset(vim.lsp.diagnostic.get_namespace(id))
      if vim.v.exiting == vim.NIL then
        recover(config, buffers)
      end
    end)
  end
end

--- The current buffer's server, or else that of the working folder, started if need be.
---@return vim.lsp.Client
function M.client()
  local attached = vim.lsp.get_clients({ name = "memls", bufnr = 0 })[1] or M.serving(vim.api.nvim_buf_get_name(0))
  if attached then
    return attached
  end
  local config = vim.tbl_extend("force", vim.lsp.config.memls, { name = "memls" })
  if type(config.root_dir) ~= "string" then
    config.root_dir = M.root_of(vim.fn.getcwd())
  end
  if type(config.cmd) == "table" and vim.fn.executable(config.cmd[1]) == 0 then
    ui.stop(("`%s` is not installed, or not on PATH. See :checkhealth memls."):format(config.cmd[1]))
  end
  local client = vim.lsp.get_client_by_id(vim.lsp.start(config, { attach = false }) or -1)
  vim.wait(START_MILLISECONDS, function()
    return not client or client.initialized or client:is_stopped()
  end, 20)
  if not (client and client.initialized) then
    ui.stop("The server did not start. See :checkhealth memls.")
  end
  attach_all(client.id, orphans[config.root_dir or ""] or {})
  orphans[config.root_dir or ""] = nil
  return client
end

--- Neovim 0.12 decodes null as `vim.NIL`, which is truthy.
local function without_nulls(value)
  if type(value) == "table" then
    return vim.tbl_map(without_nulls, value)
  elseif value == vim.NIL then
    return nil
  end
  return value
end

---@return any answer, lsp.ResponseError? refusal
function M.try(client, name, arguments)
  local given = vim.tbl_isempty(arguments) and vim.empty_dict() or arguments
  local refusal, answer = ui.await(function(done)
    local parameters = { command = "memls." .. name, arguments = { given } }
    local function answered(...)
      if waiting[client.id][done] then
        waiting[client.id][done] = nil
        done(...)
      end
    end
    waiting[client.id][done] = true
    if not client:request("workspace/executeCommand", parameters, answered) then
      answered({ message = "The server has stopped. See :checkhealth memls." })
    end
  end)
  return without_nulls(answer), without_nulls(refusal)
end

--- As `try`, but a refusal ends the task.
function M.ask(client, name, arguments)
  local answer, refusal = M.try(client, name, arguments or {})
  if refusal then
    ui.stop(refusal.message)
  end
  return answer
end

--- The server's command table, by name. `takes` holds each command's arguments by name.
function M.commands(client)
  if not tables[client] then
    local reply = client:request_sync("workspace/executeCommand", { command = "memls.commands" }, START_MILLISECONDS)
    if not (reply and reply.result) then
      ui.stop("The server does not list its commands. Update memls, or see :checkhealth memls.")
    end
    tables[client] = {}
    for _, command in ipairs(reply.result) do
      command.takes = {}
      for _, argument in ipairs(command.arguments) do
        command.takes[argument.name] = argument
      end
      tables[client][command.name] = command
    end
  end
  return tables[client]
end

return M
