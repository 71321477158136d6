-- The demo's tour, in a Neovim that has only the demo's nvim.lua for configuration.
local function wait(what, condition)
  assert(vim.wait(30000, condition, 10), "never happened: " .. what)
end

local function finding(code, buffer)
  return vim.iter(vim.diagnostic.get(buffer or 0)):find(function(each)
    return each.code == code
  end)
end

local function on_disk(path, words)
  return vim.uv.fs_stat(path) and table.concat(vim.fn.readfile(path), "\n"):find(words, 1, true)
end

local function open(path)
  vim.cmd.edit(path)
  wait("attaching to " .. path, function()
    return vim.lsp.get_clients({ bufnr = 0 })[1]
  end)
end

-- Stands for the user at the menu and at the confirmation.
local wanted
vim.ui.select = function(items, _, choose)
  for number, item in ipairs(items) do
    if vim.startswith(item.action and item.action.title or item.title, item.action and wanted or "Apply") then
      return choose(item, number)
    end
  end
  error("not offered: " .. wanted)
end

local function act(title)
  wanted = title
  vim.lsp.buf.code_action()
end

local function fix(path, code, title)
  open(path)
  wait(code, function()
    return finding(code)
  end)
  vim.api.nvim_win_set_cursor(0, { finding(code).lnum + 1, finding(code).col })
  act(title)
  wait("fixing " .. code, function()
    return not finding(code)
  end)
  vim.cmd("silent wall")
end

fix("memory/deploy.md", "broken-link", "Change to `database.md`")
fix("memory/cache.md", "index-missing-entry", "Add a row")
assert(on_disk("memory/MEMORY.md", "(cache.md)"))
fix("memory/database.md", "invalid-frontmatter", "Quote")
fix("memory/vendor-api.md", "injection-marker", "Remove")
fix("llmmem/mem/limits/rate-limiting.md", "trust-exceeds-sources", "Downgrade")
fix("llmmem/mem/limits/quotas.md", "missing-field", "Insert")
open("memory/shipping.md")
act("Archive this entry")
wait("archiving the outgrown note", function()
  return not on_disk("memory/MEMORY.md", "(shipping.md)")
end)

open("memory/queue.md")
local old = vim.api.nvim_get_current_buf()
act("Supersede this entry")
wait("opening the successor", function()
  return vim.api.nvim_get_current_buf() ~= old
end)

local client = vim.lsp.get_clients({ name = "memls" })[1]
local ingest = { command = "memls.ingest", arguments = { { sources = { "inbox/leaky-bucket.md" }, topic = "limits" } } }
local answer = assert(client:request_sync("workspace/executeCommand", ingest, 30000))
assert(answer.result and answer.result.applied, vim.inspect(answer))

open("memory/cache.md")
act("Archive this entry")
wait("archiving", function()
  return not on_disk("memory/MEMORY.md", "(cache.md)")
end)

vim.cmd.checktime()
wait("a clean workspace", function()
  return #vim.diagnostic.get(nil, { severity = { min = vim.diagnostic.severity.WARN } }) == 0
end)
client:stop()
wait("the server's exit", function()
  return not vim.lsp.get_client_by_id(client.id)
end)
