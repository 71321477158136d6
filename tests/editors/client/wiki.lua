-- Correcting a wiki's page. test_neovim_wiki.py checks the disk afterwards.
local user = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), "user.lua"))
local has, scenes = user.has, {}

local function writing()
  user.wait("a window to write in", function()
    return vim.bo.buftype == "acwrite"
  end)
end

function scenes.correct()
  user.open("wiki/concepts/kilns.md")
  user.start("Memls correct-page", "File", "mention.md", "Firing", "Write it myself")
  writing()
  assert(user.text() == "The kiln peaks at 1300 degrees.")
  has(vim.api.nvim_win_call(vim.fn.win_getid(vim.fn.winnr("l")), user.text), "1240 degrees")
  vim.api.nvim_buf_set_lines(0, 0, -1, true, { "It peaks at 1240 degrees.", "", "It was measured twice." })
  has(user.preview("wq"), "Press 1 instead: I have read it, and it is harmless")
  user.press("1")
  user.wait("the correction", function()
    return user.text():find("-The kiln peaks at 1300 degrees.", 1, true)
  end)
  user.press("a")
  user.told("Done: Correct wiki/concepts/kilns.md")
  has(user.text(), "It was measured twice.")
  assert(#vim.api.nvim_list_wins() == 1)
end

function scenes.add()
  user.open("wiki/concepts/clay.md")
  user.apply("Memls ingest news.md", "Let memls choose", "news")
  user.told(":Memls next")
  user.start("Memls next", "Add it there: kilns.md", "Firing", "Write it myself")
  writing()
  user.refused("Nothing was written.", "q!")
  user.apply("Memls next", "Add it there: kilns.md", "Firing", "Take “Peak”")
end

function scenes.cut()
  user.open("AGENTS.md")
  user.start("Memls context agent=codex")
  user.wait("the view and grey text", function()
    local marks = vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace("memls.cut"), 0, -1, {})
    return marks[1] and vim.fn.winnr("$") == 2
  end)
  has(vim.api.nvim_win_call(vim.fn.win_getid(vim.fn.winnr("j")), user.text), "AGENTS.md, as codex reads it")
end

scenes[arg[1]]()
