if vim.g.loaded_memls then
  return
end
vim.g.loaded_memls = true

-- Cursor's rules are Markdown, which Neovim does not know from their names.
vim.filetype.add({ extension = { mdc = "markdown" }, filename = { [".cursorrules"] = "markdown" } })

vim.api.nvim_create_user_command("Memls", function(call)
  require("memls.command").run(call)
end, {
  desc = "Work on agent memory",
  nargs = "*",
  range = true,
  complete = function(word, line, column)
    return require("memls.command").complete(word, line:sub(1, column))
  end,
})

local function on(events, name)
  vim.api.nvim_create_autocmd(events, {
    group = vim.api.nvim_create_augroup("memls.code." .. name, {}),
    callback = function(event)
      require("memls.code")[name](event.buf, event.match)
    end,
  })
end

on({ "BufWinEnter", "TextChanged", "InsertLeave" }, "draw")
on("BufWritePre", "writing")
on("BufFilePre", "renaming")
