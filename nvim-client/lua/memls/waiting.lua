-- Requests that may take long. They say so, and `:Memls cancel` ends them.
local server = require("memls.server")
local ui = require("memls.ui")

local M = {}

local QUIET_MILLISECONDS = 500

--- As `server.try`. Neovim drops the answer to a cancelled request, which ends the task.
function M.try(client, name, arguments)
  local is_waiting = true
  vim.defer_fn(function()
    if is_waiting then
      ui.tell(("Working on %s. `:Memls cancel` stops it."):format(name))
    end
  end, QUIET_MILLISECONDS)
  local answer, refusal = server.try(client, name, arguments)
  is_waiting = false
  return answer, refusal
end

function M.cancel(client)
  local is_busy = false
  for id, request in pairs(client.requests) do
    if request.type == "pending" and request.method == "workspace/executeCommand" then
      is_busy = client:cancel_request(id)
    end
  end
  ui.tell(is_busy and "Cancelled." or "Nothing is running.")
end

return M
