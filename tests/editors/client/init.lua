-- What docs/neovim.md tells a user to write.
vim.opt.runtimepath:append(vim.env.MEMLS_CLIENT)
vim.lsp.enable("memls")
