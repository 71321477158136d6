-- Greys out the text of an index or an instruction file that an agent never reads.
local server = require("memls.server")
local ui = require("memls.ui")

local M = {}

local namespace = vim.api.nvim_create_namespace("memls.cut")

--- The agent that :Memls context was last asked about.
M.agent = nil

function M.draw(client, buffer)
  ui.task(function()
    local cut = server.try(client, "cut", { path = vim.api.nvim_buf_get_name(buffer), agent = M.agent })
    if not vim.api.nvim_buf_is_loaded(buffer) then
      return
    end
    vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
    local last = vim.api.nvim_buf_line_count(buffer)
    if cut and cut.line <= last then
      vim.api.nvim_buf_set_extmark(buffer, namespace, cut.line - 1, 0, {
        end_row = last,
        hl_group = "DiagnosticUnnecessary",
        virt_lines = { { { "The agent stops reading here", "DiagnosticVirtualTextWarn" } } },
        virt_lines_above = true,
      })
    end
  end)
end

function M.refresh(client)
  for buffer in pairs(client and client.attached_buffers or {}) do
    M.draw(client, buffer)
  end
end

return M
