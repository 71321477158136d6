-- :checkhealth memls
local M = {}

local health = vim.health
local MILLISECONDS = 10000

local function check_program(command)
  if type(command) ~= "table" then
    return health.info("`cmd` is a function, so the program is not checked")
  end
  if vim.fn.executable(command[1]) == 0 then
    return health.error(("`%s` is not on PATH"):format(command[1]), {
      "Install it from a clone of the repository: pipx install .",
      'Or name it: vim.lsp.config("memls", { cmd = { "/path/to/memls", "server" } })',
    })
  end
  local asked = vim.list_extend(vim.list_slice(command, 1, #command - 1), { "--version" })
  local ran = vim.system(asked, { text = true }):wait(MILLISECONDS)
  if ran.code == 0 then
    health.ok(("%s at %s"):format(vim.trim(ran.stdout), vim.fn.exepath(command[1])))
  else
    health.error(("`%s` failed: %s"):format(table.concat(asked, " "), vim.trim(ran.stderr or "")))
  end
end

local function check_client(client)
  local reply = client:request_sync("workspace/executeCommand", { command = "memls.stores" }, MILLISECONDS)
  if not (reply and reply.result) then
    return health.error("The server does not answer", "Read " .. vim.lsp.log.get_filename())
  end
  health.ok("Running for " .. (client.root_dir or "single files"))
  for _, store in ipairs(reply.result) do
    local line = ("%s (%s): entries %d, errors %d, warnings %d"):format(
      require("memls.ui").one_line(store.root),
      store.layout,
      store.entries,
      store.errors,
      store.warnings
    )
    health.info(line)
  end
  if #reply.result == 0 then
    health.warn("It found no store", "Create one with :Memls init, or declare one in .memls.toml")
  end
end

function M.check()
  health.start("Installation")
  if vim.fn.has("nvim-0.11") == 0 then
    return health.error("memls needs Neovim 0.11 or later")
  end
  check_program(vim.lsp.config.memls.cmd)
  -- 0.11.0 and 0.11.1 cannot say.
  if vim.lsp.is_enabled and not vim.lsp.is_enabled("memls") then
    health.warn("memls does not attach to buffers", 'Add vim.lsp.enable("memls") to your configuration')
  end

  health.start("Servers")
  local clients = vim.lsp.get_clients({ name = "memls" })
  vim.iter(clients):each(check_client)
  if #clients == 0 then
    health.info("None is running. One starts with a Markdown file, or with :Memls")
  end
end

return M
