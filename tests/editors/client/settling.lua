-- The audit and a note's history. test_neovim_settling.py checks the disk afterwards.
local user = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), "user.lua"))
local has = user.has
local scenes = {}

--- What is on the screen, so neither what is scrolled away nor what a window covers.
local function screen()
  vim.cmd("redraw!")
  local rows = {}
  for row = 1, vim.o.lines do
    local cells = {}
    for column = 1, vim.o.columns do
      cells[column] = vim.fn.screenstring(row, column)
    end
    rows[row] = table.concat(cells):gsub("%s+$", "")
  end
  return table.concat(rows, "\n")
end

local function sees(...)
  for _, words in ipairs({ ... }) do
    vim.wait(30000, function()
      return screen():find(words, 1, true)
    end, 20)
    has(screen(), words)
  end
  if vim.env.MEMLS_SCREENSHOTS then
    vim.fn.writefile(vim.split(screen(), "\n"), vim.env.MEMLS_SCREENSHOTS .. "/neovim.txt", "a")
  end
end

local function press(key)
  user.press(vim.keycode(key))
end

local function marked(group)
  local found = {}
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })) do
    local row, column, details = unpack(mark, 2)
    found[#found + 1] = details.hl_group == group and vim.fn.getline(row + 1):sub(column + 1, details.end_col) or nil
  end
  return table.concat(found, "|")
end

function scenes.verdicts()
  local evidence = { "memory/kiln.md:5", "kiln holds 12 shelves.", "memory/oven.md:5", "kiln holds 14 shelves." }
  user.open("memory/fire.md")
  user.start("Memls audit")
  sees("b Both stand", unpack(evidence))
  assert(marked("MemlsKey") == "12|14", marked("MemlsKey"))
  assert(vim.fn.maparg("<CR>", "n") == "", "Enter must give no verdict")
  press("1")
  sees("Supersede kiln.md", "<CR> Confirm", unpack(evidence))
  press("<Esc>")
  press("b")
  sees("No note is changed.")
  press("<CR>")
  sees("Done: Let kiln.md and oven.md stand.", "Nothing needs judgement.")
  press("u")
  sees("Undone: Let kiln.md", unpack(evidence))

  local audit = vim.api.nvim_get_current_win()
  press("e")
  assert(vim.api.nvim_get_current_line() == "The big kiln holds 12 shelves.")
  vim.fn.append("$", "Unsaved.")
  -- A request makes Neovim send the edit at once.
  vim.lsp.buf_request_sync(0, "textDocument/hover", vim.lsp.util.make_position_params(0, "utf-16"), 30000)
  vim.api.nvim_set_current_win(audit)
  press("a")
  sees("s Save and go on")
  press("s")
  sees("Archive kiln.md?", "1 Leave the links as they are", unpack(evidence))
  press("1")
  sees("1 Mark the links as archived")
  press("1")
  sees("1 Leave the links as they are")
  press("<CR>")
  sees("Done: Archive kiln.md.")
  press("q")
  assert(#vim.api.nvim_list_wins() == 1)
  has(user.text(), "archived")
end

function scenes.drift()
  user.open("memory/release.md")
  user.start("Memls audit")
  sees("Keep `MAX_SHELVES = 12`.", "kiln.py:1", "was  MAX_SHELVES = 12", "now  MAX_SHELVES = 14")
  sees("1 Change “12” to “14”")
  local audit = vim.api.nvim_get_current_win()
  press("e")
  vim.cmd("s/12/14/ | silent write")
  vim.api.nvim_set_current_win(audit)
  sees("Nothing needs judgement.")
end

function scenes.outside()
  user.open("memory/clay.md")
  vim.fn.search("wombat")
  local client = vim.lsp.get_clients()[1]
  user.wait("the hover", function()
    local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
    return vim.inspect(client:request_sync("textDocument/hover", place, 30000, 0)):find("supplier.example/terms")
  end)
  user.start("Memls audit")
  sees("It came from https://supplier.example/terms", "v Vouch for these lines")
  local quoted = ""
  for _, afterwards in ipairs({ "1 of 1", "Nothing needs judgement." }) do
    quoted = quoted .. marked("MemlsQuote")
    press("v")
    sees("<CR> Confirm")
    press("<CR>")
    sees(afterwards)
  end
  has(quoted, "until the wombat fair")
  has(quoted, "Invoices are copied")
end

function scenes.history()
  user.open("memory/kiln.md")
  vim.fn.search("blue")
  user.start("Memls blame")
  sees("After", "Mondays")
  has(vim.api.nvim_get_current_line(), "first seen")
  press("q")

  user.start("Memls history")
  sees("It fires on Mondays.", "It fires on Fridays.")
  assert(vim.fn.getwinvar(1, "&diff") == 1 and vim.fn.getwinvar(2, "&diff") == 1)
  has(user.apply(function()
    press("r")
  end), "+It fires on Mondays.")
  sees("memls  restore")
  press("q")
  has(user.text(), "Mondays")

  user.start("Memls log")
  sees("deleted  release.md")
  vim.fn.search("deleted", "c")
  user.apply(function()
    press("r")
  end)
end

scenes[arg[1]]()
