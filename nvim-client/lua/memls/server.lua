-- Finding the server, and asking it things from a task.
local ui = require("memls.ui")

local M = {}

local START_MILLISECONDS = 30000
local tables = setmetatable({}, { __mode = "k" })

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

--- The current buffer's server, or else that of the working folder, started if need be.
---@return vim.lsp.Client
function M.client()
  local attached = vim.lsp.get_clients({ name = "memls", bufnr = 0 })[1]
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
    if not client:request("workspace/executeCommand", parameters, done) then
      done({ message = "The server has stopped. See :checkhealth memls." })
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
