-- The graph's views, in the wiki that test_neovim_graph.py writes.
local user = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), "user.lua"))

local function arrive_at(name)
  user.wait("opening " .. name, function()
    return vim.endswith(vim.fn.bufname(), name)
  end)
end

local function same(found, wanted)
  assert(vim.deep_equal(found, wanted), vim.inspect(found))
end

user.refused("Open a note first", "Memls graph neighbours")

user.open("wiki/glazes/ash.md")
user.start("Memls graph neighbours")
user.wait("the neighbours", function()
  return vim.bo.buftype == "quickfix"
end)
local rows = vim.tbl_map(function(item)
  return { item.text, item.type }
end, vim.fn.getqflist())
same(rows, {
  { "→ links to Wood kiln  (kilns)", "" },
  { "→ built from Handbook  (raw)", "" },
  { "← linked from Iron red  (glazes, 1 error)", "E" },
})
vim.cmd("cc 3")
arrive_at("glazes/iron.md")
vim.cmd.cclose()

user.start("Memls graph topics", "glazes  (2, 1 to look at)", "Ash glaze")
arrive_at("glazes/ash.md")
user.start("Memls graph topics", "[reports]  (1)", "Lint report")
arrive_at("lint-report-2026-03-01.md")

user.start("Memls graph find kiln wood", "Wood kiln")
arrive_at("kilns/wood.md")
user.start("Memls graph find", "red iron", "Iron red")
arrive_at("glazes/iron.md")
user.start("Memls graph find porcelain")
user.told("No note has all these words")
same(vim.fn.getcompletion("Memls graph n", "cmdline"), { "neighbours" })

local page
vim.ui.open = function(path)
  page = path
end
user.start("Memls graph")
user.told("The graph is in")
user.has(user.disk(page), ('"centre":"%s"'):format(vim.uv.fs_realpath("wiki/glazes/iron.md")))
user.open("wiki/index.md")
user.start("Memls graph")
user.told("The graph is in")
user.has(user.disk(page), '"centre":null')
