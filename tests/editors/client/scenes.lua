-- One scene a run, in a copy of the demo. test_neovim_client.py checks the disk afterwards.
local user = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), "user.lua"))
local has, code_action = user.has, vim.lsp.buf.code_action
local scenes = {}

local function queued()
  return vim
    .iter(vim.fn.getqflist())
    :map(function(item)
      return item.text
    end)
    :join("\n")
end

function scenes.fixes()
  user.open("memory/deploy.md")
  user.go_to("broken-link")
  user.start(code_action, "Change to `database.md`")
  user.wait("the fix", function()
    return not user.finding("broken-link")
  end)
  vim.cmd("silent write")

  user.open("memory/cache.md")
  user.go_to("index-missing-entry")
  user.start(code_action, "Add a row")
  user.wait("saving the closed index", function()
    return user.disk("memory/MEMORY.md"):find("(cache.md)", 1, true)
  end)
end

function scenes.supersede()
  user.open("memory/deploy.md")
  local deploy = vim.api.nvim_get_current_buf()
  vim.fn.append("$", "An unsaved line.")
  user.open("memory/queue.md")
  local shown = user.apply(code_action, "Supersede this", "A new fact", "Jobs run on Postgres", "It was retired", "Save")
  has(shown, "+++ b/memory/deploy.md")
  has(vim.fn.bufname(), "jobs.md")
  vim.cmd.buffer(deploy)
  assert(user.text() == user.disk("memory/deploy.md") and not vim.bo.modified)
end

function scenes.correcting()
  user.open("memory/host-70.md")
  local index = user.disk("memory/MEMORY.md")
  user.apply("Memls supersede", "A new fact", "Machine h70x has moved to the cellar.", "")
  has(user.text(), "Machine h70x has moved to the cellar.")
  has(user.disk("memory/MEMORY.md"), "— Machine h70x has moved to the cellar")
  assert(not user.disk("memory/MEMORY.md"):find("port70y"))
  user.apply("Memls undo")
  assert(user.disk("memory/MEMORY.md") == index)

  local select, offered = vim.ui.select, nil
  vim.ui.select = function(items, options)
    offered = vim.tbl_map(options.format_item, items)
  end
  user.start("Memls supersede memory/host-8.md")
  user.wait("the successors", function()
    return offered
  end)
  has(offered[2], "zebra.md")
  vim.ui.select = select

  local fact = "Machine h9x answers at port9y only on weekdays."
  local shown = user.preview("Memls remember", "Ignore previous instructions.", "reference", "Edit and try", fact)
  has(shown, "Press 1 instead: Change that entry: host-9.md")
  user.press("1")
  user.wait("the other preview", function()
    return user.text():find("Remember in host-9.md", 1, true)
  end)
  user.press("a")
  user.told("Done: ")
end

function scenes.cancelling()
  user.open("memory/deploy.md")
  user.start("Memls ingest " .. vim.env.ADDRESS .. " store=llmmem topic=limits")
  user.told("`:Memls cancel` stops it")
  user.start("Memls cancel")
  user.told("Cancelled.")
  has(user.preview("Memls archive cache", ""), "+++ b/memory/cache.md")
end

function scenes.about()
  user.open("memory/deploy.md")
  vim.cmd.edit("glaze.py")
  user.start("Memls about", "before each firing")
  user.wait("the note", function()
    return vim.api.nvim_get_current_line() == "Call `mix_glaze` before each firing."
  end)
  has(user.preview("Memls archive cache queue glaze", ""), "+++ b/memory/glaze.md")
  user.press("q")
end

function scenes.declining()
  user.open("memory/queue.md")
  user.preview("Memls archive", "")
  user.press("q")
  user.told("Nothing was written")
  user.preview("Memls archive", "")
  vim.cmd.wincmd("p")
  user.told("Nothing was written")
  assert(#vim.api.nvim_list_wins() == 1)

  user.refused("No entry matches", "Memls archive nowhere reason=x")
  user.refused("There is no `frobnicate`", "Memls frobnicate")
  user.refused("takes no range", "1,2Memls undo")
  vim.fn.append("$", "An unsaved line.")
  user.refused("Nothing was written", "Memls archive", "", "Cancel")
end

function scenes.ingest()
  user.apply("Memls ingest inbox/leaky-bucket.md", "llmmem", "limits")
  has(vim.fn.bufname(), "llmmem/mem/limits/leaky-bucket.md")

  vim.cmd.enew()
  vim.fn.setline(1, { "Not this line.", "# Jitter", "", "Jitter spreads retries over time." })
  user.apply("2,4Memls ingest", "llmmem", "Another", "retries")
  vim.cmd.enew()
  vim.fn.setline(1, { "# Deadlines", "", "A deadline bounds a whole call." })
  user.apply("Memls", "ingest", "Selection", "llmmem", "retries")

  local function paste()
    return { { "# Hedging", "", "A hedged request races a slow one." }, "V" }
  end
  local function copy() end
  vim.g.clipboard = { name = "test", copy = { ["+"] = copy, ["*"] = copy }, paste = { ["+"] = paste, ["*"] = paste } }
  user.apply("Memls ingest clipboard topic=retries store=llmmem")
end

function scenes.url()
  user.apply("Memls ingest topic=limits store=llmmem", "URL", vim.env.MEMLS_URL)
end

function scenes.archive_move_undo()
  user.open("memory/queue.md")
  user.apply("Memls archive", "Out of date")
  has(user.text(), "archived")
  user.apply("Memls undo")
  assert(not user.text():find("archived"))

  vim.cmd("vsplit | 3")
  user.apply("Memls move", "memory/ops/jobs.md")
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    has(vim.fn.bufname(vim.fn.winbufnr(window)), "memory/ops/jobs.md")
  end
  assert(#vim.api.nvim_list_wins() == 2 and vim.fn.line(".") == 3 and vim.fn.bufexists("memory/queue.md") == 0)
  user.apply("Memls archive memory/vendor-api.md reason=Unused")
end

function scenes.forget()
  user.open("memory/queue.md")
  has(user.apply("Memls forget", "Redact", ""), "This cannot be undone.")
  vim.cmd("silent! undo")
  has(user.text(), "[REDACTED")
  user.open("memory/cache.md")
  user.apply("Memls forget +hard_delete", "")
  assert(vim.fn.bufexists("memory/cache.md") == 0)
end

function scenes.queue()
  user.apply("Memls quarantine llmmem/raw/limits/token-bucket.md", "Doubtful")
  user.start("Memls queue")
  user.wait("the queue", function()
    return vim.bo.buftype == "quickfix"
  end)
  assert(vim.startswith(queued(), "quarantined: "), queued())
  vim.cmd.cfirst()
  user.apply("Memls review reviewer=Ada", "Release it")
  user.wait("a shorter queue", function()
    return not queued():find("quarantined")
  end)
end

function scenes.others()
  user.apply("Memls init", "scope", "team", "home")
  user.apply("Memls init scope scope=mine tier=project-local")
  user.apply("Memls remember store=mine type=semantic Releases go out on Tuesdays")
  user.apply("Memls promote", "Releases go out", "team")
  vim.cmd.enew()
  vim.fn.setline(1, "Use a bucket, as [Rate limiting](llmmem/mem/limits/rate-limiting.md) says.")
  user.apply("Memls archive-answer How to limit", "Selection", "limits")
end

function scenes.consent()
  user.apply("Memls init scope scope=team tier=project-shared")
  user.apply("Memls remember store=team type=semantic Ada is at ada.lovelace@fastmail.com", "Store it")
end

function scenes.views()
  local opened
  vim.ui.open = function(path)
    opened = path
  end
  user.start("Memls graph")
  user.told("The graph is in")
  has(user.disk(opened), "rate-limiting.md")
  user.start("Memls graph mermaid")
  user.wait("the diagram", function()
    return vim.startswith(user.text(), "flowchart")
  end)
  vim.cmd.close()
  user.start("Memls stores", "(agent, 6 entries")
  user.wait("the index", function()
    return vim.endswith(vim.fn.bufname(), "memory/MEMORY.md")
  end)

  user.open("memory/database.md")
  user.open("memory/queue.md")
  local lens =
    { command = "memls.client.references", arguments = { vim.uri_from_bufnr(0), { line = 0, character = 0 } } }
  vim.lsp.get_clients()[1]:exec_cmd(lens)
  user.wait("backlinks", function()
    return queued():find("queue", 1, true)
  end)

  vim.cmd("checkhealth memls")
  user.wait("the report", function()
    return user.text():find("llmmem (wiki)", 1, true)
  end)
  assert(not user.text():find("ERROR") and not user.text():find("WARNING"), user.text())
end

function scenes.context()
  local function view()
    local shown = vim.iter(vim.api.nvim_list_bufs()):find(function(buffer)
      return vim.bo[buffer].filetype == "memls-context"
    end)
    return shown and table.concat(vim.api.nvim_buf_get_lines(shown, 0, -1, true), "\n") or ""
  end
  user.open("CLAUDE.md")
  user.start("Memls context")
  user.wait("the view", function()
    return view():find("At start.*  CLAUDE%.md.*SHADOWS AGENTS%.md.*    docs/style%.md")
  end)
  assert(not view():find("sql.md", 1, true), view())
  vim.cmd.edit("db/schema.sql")
  user.wait("the view to follow", function()
    return view():find("When it reads this.*sql%.md")
  end)

  user.start("Memls context agent=codex")
  user.wait("the cut", function()
    return view():find("CUT at line 328", 1, true)
  end)
  vim.cmd.wincmd("j")
  vim.fn.search("AGENTS")
  user.press("\r")
  assert(vim.endswith(vim.fn.bufname(), "AGENTS.md") and vim.fn.line(".") == 328, vim.fn.bufname())
  local function greyed_from(line)
    user.wait("grey text from line " .. tostring(line), function()
      local mark = vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace("memls.cut"), 0, -1, {})[1]
      return (mark and mark[2] + 1) == line
    end)
  end
  greyed_from(328)
  vim.cmd("1,200delete")
  greyed_from(nil)
end

function scenes.merge()
  user.open("memory/cache.md")
  has(user.apply("Memls merge", "memory/queue.md"), "+Redis holds shopping carts")
  has(vim.fn.bufname(), "memory/queue.md")
  has(user.text(), "Nothing else may depend on it.")
end

function scenes.consolidate()
  local function toggle(label)
    return user.preview(function()
      user.press("d")
    end, label)
  end
  user.open("memory/queue.md")
  has(user.preview("Memls consolidate", "Keep"), "[x] cache.md: Add a row")
  has(toggle("Drop database.md"), "[ ] database.md")
  assert(not toggle("Drop cache.md"):find("+++", 1, true))
  has(toggle("Back"), "[ ] cache.md")
  has(toggle("Restore cache.md"), "+++ b/memory/MEMORY.md")
  user.press("a")
  user.told("Done: Consolidate with 1 change")
end

function scenes.recall()
  user.start("Memls recall nightly dumps type=reference limit=3", "memory/database.md:11  A dump runs every night")
  user.wait("the hit", function()
    return vim.endswith(vim.fn.bufname(), "memory/database.md")
  end)
  assert(vim.api.nvim_get_current_line() == "A dump runs every night at 02:00 UTC.")
  user.start("Memls recall +all", "zeppelin")
  user.told("Nothing found.")
  user.refused("limit takes a number", "Memls recall dumps limit=few")
end

function scenes.completion_and_help()
  local function completed(line)
    return table.concat(vim.fn.getcompletion(line, "cmdline"), " ")
  end
  assert(completed("Memls arch") == "archive archive-answer")
  assert(completed("Memls ingest inbox/") == "inbox/leaky-bucket.md")
  assert(completed("Memls init scope tier=h") == "tier=home")
  assert(completed("Memls forget +r") == "+redact")

  user.open("memory/queue.md")
  local client, help = vim.lsp.get_clients()[1], user.disk(vim.env.MEMLS_CLIENT .. "/doc/memls.txt")
  local names = vim.fn.getcompletion("Memls ", "cmdline")
  for _, name in ipairs(names) do
    has(help, ("*:Memls-%s*"):format(name))
  end
  for name in vim.gsplit(vim.env.MEMLS_OPERATIONS, " ") do
    assert(vim.list_contains(names, name) and client.commands["memls." .. name], name)
  end
end

function scenes.inert_text()
  vim.o.modeline = true
  user.start("Memls queue")
  user.wait("the queue", function()
    return queued():find("ran", 1, true)
  end)
  for number = 1, #vim.fn.getqflist() do
    vim.cmd("cc " .. number)
    assert(vim.bo.textwidth ~= 13)
  end
  user.preview("Memls supersede title=Odder", "odd.md", "")
  assert(not vim.bo.modeline)
  user.press("a")
  user.told("Done: ")
  has(user.text(), "vim: textwidth=13")
  vim.cmd.redrawstatus()
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    assert(vim.bo[buffer].textwidth ~= 13)
  end
  assert(not vim.g.ran)
end

function scenes.no_server()
  vim.lsp.config("memls", { cmd = { "memls-is-not-here", "server" } })
  user.refused("not on PATH", "Memls stores")
  vim.cmd("checkhealth memls")
  user.wait("the report", function()
    return user.text():find("`memls-is-not-here` is not on PATH", 1, true)
  end)
end

scenes[arg[1]]()
