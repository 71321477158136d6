-- Every operation's way: ask, plan, preview, apply, follow.
local buffers = require("memls.buffers")
local preview = require("memls.preview")
local prompts = require("memls.prompts")
local server = require("memls.server")
local ui = require("memls.ui")
local waiting = require("memls.waiting")

local M = {}

--- What the last operation offered to do next. A question straight after it would be in the way.
local next_steps = {}

local function choice_of(offer)
  return { label = offer.title, value = offer }
end

--- The offer that the user takes after a refusal. Without one, the task ends.
local function way_past(refusal)
  local choices = vim.tbl_map(choice_of, type(refusal.data) == "table" and refusal.data.offers or {})
  if #choices == 0 then
    ui.stop(refusal.message)
  end
  table.insert(choices, { label = "Cancel" })
  return ui.select(refusal.message, choices) or ui.stop("Nothing was written.")
end

--- A dry run. After a refusal it returns nothing but what the user chose to do instead.
local function plan(client, name, arguments)
  while true do
    buffers.catch_up(client)
    local answer, refusal = waiting.try(client, name, vim.tbl_extend("force", arguments, { dryRun = true }))
    if not refusal then
      return answer
    end
    local unsaved = buffers.modified(type(refusal.data) == "table" and refusal.data.unsaved or {})
    if #unsaved == 0 then
      return nil, way_past(refusal)
    end
    local names = vim.iter(unsaved):map(vim.fn.bufname):join(", ")
    ui.confirm(("This changes %s, which you have not saved."):format(names), "Save and go on")
    buffers.save(unsaved)
  end
end

--- The ids to skip once the user has dropped or restored one of `items`.
local function toggled(items)
  local choices = vim.tbl_map(function(item)
    return { label = ("%s %s"):format(item.skipped and "Restore" or "Drop", preview.item_text(item)), value = item }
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

--- After a refusal, it returns what the user chose to do instead.
local function apply(client, operation, planned)
  local outcome, refusal = server.try(client, "apply", { token = planned.token })
  if refusal then
    return way_past(refusal)
  end
  buffers.follow(outcome)
  if outcome.focus and operation.opens_result and vim.fn.filereadable(outcome.focus) == 1 then
    buffers.open(outcome.focus)
  end
  local news = vim.tbl_filter(function(note)
    return not vim.list_contains(planned.notes, note)
  end, outcome.notes)
  next_steps = outcome.offers
  if #next_steps > 0 then
    table.insert(news, ("`:Memls next` offers “%s”."):format(next_steps[1].title))
  end
  -- A message that is followed by a redraw is lost, or costs a key press.
  vim.cmd.redraw()
  ui.tell(table.concat({ ("Done: %s."):format(outcome.title), unpack(news) }, " "))
end

--- Returns the offer that the user chose instead, if any.
local function attempt(client, operation, arguments)
  local planned, instead = plan(client, operation.name, arguments)
  if not planned then
    return instead
  elseif #planned.files == 0 and not arguments.skip then
    return ui.tell(table.concat({ "Nothing to change.", unpack(planned.notes) }, " "))
  end
  local choice = preview.choice(planned)
  if choice == "drop" then
    return attempt(client, operation, vim.tbl_extend("force", arguments, { skip = toggled(planned.result.items) }))
  elseif type(choice) == "table" then
    return choice
  elseif choice == "cancel" or #planned.files == 0 then
    return ui.tell("Nothing was written.")
  end
  return apply(client, operation, planned)
end

--- Call it from a task. Only what `arguments` leaves open is asked.
function M.run(client, name, arguments)
  local operation = server.commands(client)[name]
  local answers, refusal = prompts.try(client, operation, arguments)
  local instead = refusal and way_past(refusal) or attempt(client, operation, answers)
  if instead then
    return M.run(client, instead.command, instead.arguments)
  end
end

function M.go_on(client)
  if #next_steps == 0 then
    return ui.tell("The last operation offers nothing to do next.")
  end
  local offer = ui.select("What next?", vim.tbl_map(choice_of, next_steps))
  M.run(client, offer.command, offer.arguments)
end

return M
