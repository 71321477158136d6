-- Every operation's way: ask, plan, preview, apply, follow.
local buffers = require("memls.buffers")
local preview = require("memls.preview")
local prompts = require("memls.prompts")
local server = require("memls.server")
local ui = require("memls.ui")

local M = {}

--- A dry run, tried again after each refusal that the user can lift.
local function plan(client, name, arguments)
  while true do
    buffers.catch_up(client)
    local answer, refusal = server.try(client, name, vim.tbl_extend("force", arguments, { dryRun = true }))
    if not refusal then
      return answer
    end
    local data = type(refusal.data) == "table" and refusal.data or {}
    local unsaved = buffers.modified(data.unsaved or {})
    if #unsaved > 0 then
      local names = vim.iter(unsaved):map(vim.fn.bufname):join(", ")
      ui.confirm(("This changes %s, which you have not saved."):format(names), "Save and go on")
      buffers.save(unsaved)
    elseif data.remedy and data.remedy.is_switch and not arguments[data.remedy.argument] then
      ui.confirm(refusal.message, (data.remedy.action:gsub("^%l", string.upper)))
      arguments[data.remedy.argument] = true
    else
      ui.stop(refusal.message)
    end
  end
end

--- The ids to skip once the user has dropped or restored one of `items`.
local function toggled(items)
  local choices = vim.tbl_map(function(item)
    return { label = ("%s %s: %s"):format(item.skipped and "Restore" or "Drop", item.id, item.description), value = item }
  end, items)
  table.insert(choices, { label = "Back to the preview" })
  local chosen, skip = ui.select("Which item:", choices), {}
  for _, item in ipairs(items) do
    if item.skipped ~= (item == chosen) then
      table.insert(skip, item.id)
    end
  end
  return skip
end

--- Call it from a task. Only what `arguments` leaves open is asked.
function M.run(client, name, arguments)
  local operation = server.commands(client)[name]
  arguments = prompts.complete(client, operation, arguments)
  local planned = plan(client, name, arguments)
  if #planned.files == 0 then
    return ui.tell(table.concat({ "Nothing to change.", unpack(planned.notes) }, " "))
  end
  local choice = preview.choice(planned)
  while choice == "drop" do
    arguments.skip = toggled(planned.result.items)
    planned = plan(client, name, arguments)
    choice = preview.choice(planned)
  end
  if choice == "cancel" or #planned.files == 0 then
    return ui.tell("Nothing was written.")
  end
  local outcome = server.ask(client, "apply", { token = planned.token })
  buffers.follow(outcome)
  if outcome.focus and operation.opens_result and vim.fn.filereadable(outcome.focus) == 1 then
    buffers.open(outcome.focus)
  end
  local news = vim.tbl_filter(function(note)
    return not vim.list_contains(planned.notes, note)
  end, outcome.notes)
  -- A message that is followed by a redraw is lost, or costs a key press.
  vim.cmd.redraw()
  ui.tell(table.concat({ ("Done: %s."):format(outcome.title), unpack(news) }, " "))
end

return M
