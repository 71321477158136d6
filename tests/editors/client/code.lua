-- From a note to the code, and back. test_neovim_code.py checks the disk afterwards.
local user = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), "user.lua"))
local has = user.has
local NOTE, CODE = "memory/glaze.md", "src/glaze.py"
local scenes = {}

local function hints()
  local marks = vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace("memls.code"), 0, -1, { details = true })
  return vim.iter(marks):fold("", function(all, mark)
    return ("%s%d:%s;"):format(all, mark[2] + 1, mark[4].virt_text[1][1])
  end)
end

local function see_hints(wanted)
  user.wait("the hints " .. wanted, function()
    return hints() == wanted
  end)
end

local function is_in(file)
  user.wait("being in " .. file, function()
    return vim.fn.expand("%:.") == file
  end)
end

function scenes.to_code()
  user.open(NOTE)
  vim.fn.search("mix_glaze")
  local shown = ""
  user.wait("a hover with the history", function()
    local client = vim.lsp.get_clients()[1]
    local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
    shown = vim.tbl_get(client:request_sync("textDocument/hover", place, 30000, 0), "result", "contents", "value") or ""
    return shown:find("Changed", 1, true)
  end)
  vim.lsp.buf.hover()
  user.wait("its window", function()
    return vim.b.lsp_floating_preview
  end)
  local lines = vim.api.nvim_buf_get_lines(vim.fn.winbufnr(vim.b.lsp_floating_preview), 0, -1, true)
  has(table.concat(lines, "\n"), "def mix_glaze(parts):\n    return max(parts)")
  vim.lsp.buf.definition()
  is_in(CODE)
  assert(vim.deep_equal(vim.api.nvim_win_get_cursor(0), { 4, 4 }))

  -- Insert mode needs a main loop, so these keys go to a second Neovim.
  local init = vim.fs.joinpath(vim.fs.dirname(arg[0]), "init.lua")
  local command = { vim.v.progpath, "--embed", "--headless", "-n", "-i", "NONE", "-u", init, NOTE }
  local channel = vim.fn.jobstart(command, { rpc = true })
  local function after(keys, condition)
    vim.rpcrequest(channel, "nvim_input", keys)
    user.wait(condition, function()
      return vim.rpcrequest(channel, "nvim_exec_lua", "return " .. condition, {})
    end)
  end
  after("", "vim.bo.omnifunc:find('lsp') ~= nil")
  after("GoThen `sieve_<C-x><C-o>", "vim.api.nvim_get_current_line() == 'Then `sieve_glaze'")
  after("` in `src/gl<C-x><C-o>", "vim.endswith(vim.api.nvim_get_current_line(), ' in `src/glaze.py')")
  vim.rpcrequest(channel, "nvim_input", "`.<Esc>:wq<CR>")
  assert(vim.fn.jobwait({ channel }, 30000)[1] == 0)
end

function scenes.to_notes()
  vim.cmd.edit(CODE)
  see_hints("1: 1 note on this file;4: 2 notes;")
  assert(#vim.lsp.get_clients({ bufnr = 0 }) == 0 and vim.bo.omnifunc:find("lsp") == nil)
  vim.cmd("5")
  user.start("Memls notes", "Call `mix_glaze` first")
  is_in(NOTE)
  has(vim.api.nvim_get_current_line(), "mix_glaze")

  vim.cmd.edit(CODE)
  user.start("silent %s/mix_glaze/blend_glaze/ | silent write")
  user.told("2 notes cite `mix_glaze`, which is now `blend_glaze`. :Memls follow")
  has(user.disk(NOTE), "mix_glaze")
  has(user.apply("Memls follow"), "+Never skip `blend_glaze`.")
  see_hints("1: 1 note on this file;4: 2 notes;")

  user.start(function()
    vim.lsp.util.rename(vim.fs.abspath(CODE), vim.fs.abspath("lib/coat.py"))
  end)
  user.told("1 note cites `src/glaze.py`, which is now `lib/coat.py`.")
  user.preview("Memls follow")
  vim.fn.writefile({ "An agent's line." }, NOTE, "a")
  user.start(function()
    user.press("a")
  end, "Preview it again")
  user.wait("the second preview", function()
    return vim.bo.filetype == "diff" and user.text():find("An agent's line.", 1, true)
  end)
  user.press("a")
  user.told("Done: ")

  vim.lsp.config("memls", { settings = { memls = { sourceFiles = false } } })
  vim.cmd("doautocmd BufWinEnter")
  see_hints("")
end

--- What a file tree does, such as oil.nvim.
function scenes.tree()
  user.open(NOTE)
  local client, old, new = vim.lsp.get_clients()[1], vim.fs.abspath(NOTE), vim.fs.abspath("memory/coats.md")
  local renames = { files = { { oldUri = vim.uri_from_fname(old), newUri = vim.uri_from_fname(new) } } }
  local repairs = client:request_sync("workspace/willRenameFiles", renames, 30000, 0).result
  vim.lsp.util.apply_workspace_edit(repairs, client.offset_encoding)
  vim.lsp.util.rename(old, new)
  client:notify("workspace/didRenameFiles", renames)
  user.wait("the row on disk", function()
    return user.disk("memory/MEMORY.md"):find("(coats.md)", 1, true)
  end)
end

scenes[arg[1]]()
