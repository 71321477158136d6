-- Questions that read as plain calls. Each suspends the task that asks it; a cancelled one ends the task.
local M = {}

---@param text string From a store, so possibly with control characters.
function M.one_line(text)
  return (text:gsub("%c+", " "))
end

function M.tell(message, level)
  vim.notify("memls: " .. M.one_line(message), level)
end

--- Ends the task with a message for the user.
function M.stop(message)
  error({ message = message })
end

local function resume(task, ...)
  local ok, problem = coroutine.resume(task, ...)
  if not ok and type(problem) == "table" then
    M.tell(problem.message, vim.log.levels.WARN)
  elseif not ok then
    vim.notify(debug.traceback(task, problem), vim.log.levels.ERROR)
  end
end

function M.task(work)
  resume(coroutine.create(work))
end

--- Returns what `start` passes to its callback. If that is never called, the task is collected.
function M.await(start)
  local task = coroutine.running()
  start(vim.schedule_wrap(function(...)
    resume(task, ...)
  end))
  return coroutine.yield()
end

---@return string
function M.input(options)
  return M.await(function(done)
    vim.ui.input(options, function(text)
      if text then
        done(vim.trim(text))
      end
    end)
  end)
end

---@param choices { label: string, value: any }[]
function M.select(prompt, choices)
  local function label(choice)
    return M.one_line(choice.label)
  end
  return M.await(function(done)
    vim.ui.select(choices, { prompt = M.one_line(prompt), kind = "memls", format_item = label }, function(choice)
      if choice then
        done(choice.value)
      end
    end)
  end)
end

--- Returns only on a yes.
function M.confirm(question, yes)
  if not M.select(question, { { label = yes, value = true }, { label = "Cancel", value = false } }) then
    M.stop("Nothing was written.")
  end
end

return M
