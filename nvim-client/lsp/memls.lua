---@type vim.lsp.Config
return {
  cmd = { "memls", "server" },
  filetypes = { "markdown", "toml", "yaml" },
  root_dir = function(buffer, start_in)
    local path = vim.api.nvim_buf_get_name(buffer)
    local name = vim.fs.basename(path)
    if path ~= "" and (vim.bo[buffer].filetype == "markdown" or name == ".memls.toml" or name == ".mem.yaml") then
      start_in(require("memls.server").root_of(path))
    end
  end,
  init_options = { clientCommands = true },
  on_init = function(client)
    -- Set here, because Neovim copies a configuration's tables without their metatables.
    setmetatable(client.commands, { __index = require("memls.actions") })
  end,
  on_exit = function(code, signal, id)
    require("memls.server").exited(id, code, signal)
  end,
  on_attach = function(client, buffer)
    require("memls.cut").draw(client, buffer)
  end,
  handlers = {
    ["memls/changed"] = function(_, _, context)
      local client = vim.lsp.get_client_by_id(context.client_id)
      require("memls.queue").refresh(client)
      require("memls.cut").refresh(client)
      require("memls.context").refresh()
      require("memls.code").refresh()
    end,
    ["memls/save"] = function(_, edited)
      local buffers = require("memls.buffers")
      buffers.save(buffers.modified(edited.uris))
    end,
    ["memls/codeRenamed"] = function(_, renamed, context)
      require("memls.code").offer(context.client_id, renamed)
    end,
  },
}
