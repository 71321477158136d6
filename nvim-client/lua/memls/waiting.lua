-- Requests that may take long. They say so, and `:Memls cancel` ends them.
local server = require("memls.server")
local ui = require("memls.ui")

local M = {}

local QUIET_MILLISECONDS = 500
local CANCELLED = vim.lsp.protocol.ErrorCodes.RequestCancelled

--- As `server.try`. A cancelled request ends the task.
function M.try(client, name, arguments)
  local is_waiting = true
  vim.defer_fn(function()
    if is_waiting then
      ui.tell(("Working on %s. `:Memls cancel` stops it."):format(name))
    end
  end, QUIET_MILLISECONDS)
  local answer, refusal = server.try(client, name, arguments)
  is_waiting = false
  if refusal and refusal.code == CANCELLED then
    ui.stop("Cancelled. Nothing was written.")
  end
  return answer, refusal
end

function M.cancel(client)
  for id, request in pairs(client.requests) do
    if request.type == "pending" and request.method == "workspace/executeCommand" then
      client:cancel_request(id)
    end
  end
end

return M
