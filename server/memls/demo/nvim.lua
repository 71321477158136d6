-- Enough to try memls: nvim -u nvim.lua README.md
vim.lsp.config("memls", { cmd = { "memls", "server" }, filetypes = { "markdown" }, root_dir = vim.fn.getcwd() })
vim.lsp.enable("memls")
vim.diagnostic.config({ virtual_text = true })
-- Operations write to disk, so look for changed files.
vim.api.nvim_create_autocmd({ "CursorHold", "BufEnter" }, { command = "checktime" })
vim.o.updatetime = 500
