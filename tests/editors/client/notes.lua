-- Starting a note, and bringing an index under its budget. test_neovim_notes.py checks the disk afterwards.
-- Insert mode needs a main loop, so the keys go to a second Neovim.
local here = vim.fs.dirname(arg[0])
local user = dofile(vim.fs.joinpath(here, "user.lua"))
local has, code_action = user.has, vim.lsp.buf.code_action
local scenes = {}

local function type_a_note()
  local command = { vim.v.progpath, "--embed", "--headless", "-n", "-i", "NONE", "-u", here .. "/init.lua" }
  local channel = vim.fn.jobstart(vim.list_extend(command, { "memory/kiln.md" }), { rpc = true })
  local function holds(condition)
    user.wait(condition, function()
      return vim.rpcrequest(channel, "nvim_exec_lua", "return " .. condition, {})
    end)
  end
  local function keys(typed)
    vim.rpcrequest(channel, "nvim_input", typed)
  end
  holds("#vim.diagnostic.get(0) == 1 and vim.diagnostic.get(0)[1].code == 'empty-note'")
  keys(":lua vim.lsp.completion.enable(true, vim.lsp.get_clients()[1].id, 0)<CR>")
  keys(":set completeopt=menuone,noselect<CR>i<C-x><C-o>")
  holds("vim.fn.pumvisible() == 1")
  keys("<C-n><C-y>")
  holds("vim.api.nvim_get_current_line() == 'description: '")
  keys("The kiln cools overnight<Tab>")
  holds("#vim.fn.complete_info().items == 4")
  keys("<C-n><C-n><C-y>")
  holds("vim.api.nvim_get_current_line() == 'type: feedback'")
  keys("<Tab>")
  holds("vim.fn.line('.') == 7")
  keys("Open it after noon.<Esc>:wq<CR>")
  assert(vim.fn.jobwait({ channel }, 30000)[1] == 0)
end

function scenes.start()
  type_a_note()
  user.open("memory/kiln.md")
  user.go_to("index-missing-entry")
  vim.cmd("$")
  user.start(code_action, "Add a row")
  user.wait("the row", function()
    return user.disk("memory/MEMORY.md"):find("(kiln.md)", 1, true)
  end)

  user.open("memory/glaze.md")
  vim.fn.setline(1, "Glaze dries in an hour.")
  user.go_to("missing-field")
  has(user.finding("missing-field").message, "user, feedback, project, reference")
  user.start(code_action, "Apply all safe")
  user.wait("the row", function()
    return user.disk("memory/MEMORY.md"):find("(glaze.md)", 1, true)
  end)
  user.start(code_action, "Set `type` to `reference`")
  user.wait("a clean note", function()
    return #vim.diagnostic.get(0) == 0
  end)
  vim.cmd("silent write")
end

function scenes.budget()
  user.open("memory/MEMORY.md")
  local before = user.text()
  user.go_to("index-over-budget")
  local shown = user.apply(code_action, "Bring the index under its budget")
  has(shown, "The agent stops at line 201")
  has(shown, "Standing rules now loaded: plain")
  user.wait("the finding to go", function()
    return not user.finding("index-over-budget")
  end)
  user.apply("Memls undo")
  assert(user.text() == before)

  user.go_to("index-over-budget")
  local client, document = vim.lsp.get_clients()[1], { textDocument = vim.lsp.util.make_text_document_params() }
  local lens = vim.iter(client:request_sync("textDocument/codeLens", document, 30000, 0).result):last()
  assert(lens.range.start.line == 200)
  user.apply(function()
    client:exec_cmd(lens.command, { bufnr = 0 })
  end)
end

function scenes.drift()
  user.open("memory/glaze.md")
  user.go_to("code-drift")
  user.start(code_action, "Show the commit")
  user.wait("the diff", function()
    return vim.bo.filetype == "diff"
  end)
  has(user.text(), "-def mix_glaze(parts):")
  user.open("memory/glaze.md")
  user.go_to("code-drift")
  user.apply(code_action, "Let it stand")
  user.wait("the finding to go", function()
    return not user.finding("code-drift")
  end)
end

scenes[arg[1]]()
