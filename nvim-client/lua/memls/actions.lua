-- The commands on the server's code actions and lenses, as this client runs them.
local buffers = require("memls.buffers")
local ui = require("memls.ui")

local M = {}

local function run_operation(command, context)
  local arguments = vim.deepcopy(command.arguments[1])
  arguments.confirm = nil
  ui.task(function()
    local client = vim.lsp.get_client_by_id(context.client_id)
    require("memls.flow").run(client, command.command:sub(#"memls." + 1), arguments)
  end)
end

-- Any command that is not named below is one of the server's operations.
setmetatable(M, {
  __index = function(_, name)
    return type(name) == "string" and vim.startswith(name, "memls.") and run_operation or nil
  end,
})

M["memls.showCommit"] = function(command, context)
  vim.lsp.get_client_by_id(context.client_id):request("workspace/executeCommand", command, function(refusal)
    return refusal and ui.tell(refusal.message)
  end)
end

M["memls.client.save"] = function(command)
  buffers.save(buffers.modified(command.arguments[1]))
end

M["memls.client.references"] = function(command, context)
  local client, uri, position = vim.lsp.get_client_by_id(context.client_id), unpack(command.arguments)
  local parameters = { textDocument = { uri = uri }, position = position, context = { includeDeclaration = false } }
  client:request("textDocument/references", parameters, function(refusal, locations)
    if refusal or not (locations and locations[1]) then
      return ui.tell(refusal and refusal.message or "Nothing links here.")
    end
    local items = vim.lsp.util.locations_to_items(locations, client.offset_encoding)
    for _, item in ipairs(items) do
      buffers.note(item.filename)
    end
    vim.fn.setqflist({}, " ", { title = "memls backlinks", items = items })
    vim.cmd("botright copen")
  end)
end

return M
