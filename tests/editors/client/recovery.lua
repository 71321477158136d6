-- What happens around the user: the server crashes, or a store appears. One scene a run.
local user = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), "user.lua"))
local scenes = {}

local pid_file = vim.fn.tempname()
vim.lsp.config("memls", { cmd = { "sh", "-c", 'echo $$ > "$0"; exec memls server', pid_file } })

local notify = vim.notify
vim.notify = function(message, level)
  -- Neovim's own warning of a crash is expected.
  notify(message, not message:find("quit with exit code", 1, true) and level or nil)
end

local function signal(name)
  assert(vim.uv.kill(tonumber(user.disk(pid_file)), name))
end

local function client()
  return vim.lsp.get_clients({ name = "memls", bufnr = 0 })[1]
end

local function finds_again(old)
  user.wait("findings from a new server", function()
    local new = client()
    return new and new.id ~= old.id and vim.diagnostic.get(0, { namespace = vim.lsp.diagnostic.get_namespace(new.id) })[1]
  end)
end

function scenes.crash()
  user.open("memory/deploy.md")
  user.go_to("broken-link")
  -- Loads the command table, so that the request which waits below is the command itself.
  vim.fn.getcompletion("Memls ", "cmdline")
  local first, count = client(), #vim.diagnostic.get(0)
  user.refused("stopped before it finished", function()
    signal("sigstop")
    vim.cmd("Memls audit")
    signal("sigkill")
  end)
  finds_again(first)
  assert(#vim.diagnostic.get(0) == count)
  assert(#vim.diagnostic.get(nil, { namespace = vim.lsp.diagnostic.get_namespace(first.id) }) == 0)

  local second = client()
  signal("sigkill")
  finds_again(second)
  local third = client()
  user.refused("keeps crashing", function()
    signal("sigkill")
  end)
  user.wait("the findings to go", function()
    return not client() and #vim.diagnostic.get() == 0
  end)
  require("memls.server").client()
  finds_again(third)
end

function scenes.stop()
  user.open("memory/deploy.md")
  user.go_to("broken-link")
  local id = client().id
  client():stop(true)
  user.wait("the end of the server", function()
    return not vim.lsp.get_client_by_id(id)
  end)
  assert(#vim.lsp.get_clients({ name = "memls", _uninitialized = true }) == 0)
end

function scenes.late_store()
  user.open("README.md")
  assert(#client():request_sync("workspace/executeCommand", { command = "memls.stores" }, 30000).result == 0)
  assert(vim.uv.fs_rename(vim.env.MEMLS_STORE, "memory"))
  user.wait("a finding in the new store", function()
    return vim.iter(vim.diagnostic.get()):any(function(finding)
      return finding.code == "broken-link" and vim.endswith(vim.api.nvim_buf_get_name(finding.bufnr), "deploy.md")
    end)
  end)
end

scenes[arg[1]]()
