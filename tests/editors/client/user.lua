-- Stands for the user. A question that the test does not expect, or a warning, fails it.
local M = { said = {} }

local answers, problems = {}, {}

function M.wait(what, condition)
  vim.wait(30000, function()
    return problems[1] or condition()
  end, 10)
  assert(not problems[1], problems[1])
  assert(condition(), ("never happened: %s; told: %s"):format(what, table.concat(M.said, " / ")))
end

vim.notify = function(message, level)
  table.insert(M.said, message)
  if (level or 0) >= vim.log.levels.WARN and not (M.expected and message:find(M.expected, 1, true)) then
    table.insert(problems, message)
  end
end

vim.ui.input = function(options, give)
  local answer = table.remove(answers, 1)
  table.insert(answer and {} or problems, "unexpected question: " .. options.prompt)
  give(answer)
end

vim.ui.select = function(items, options, choose)
  local answer, labels = table.remove(answers, 1), vim.tbl_map(options.format_item or tostring, items)
  for number, label in ipairs(labels) do
    if answer and label:find(answer, 1, true) then
      return choose(items[number], number)
    end
  end
  table.insert(problems, ("%s %s is not among %s"):format(options.prompt, answer, vim.inspect(labels)))
end

--- Runs an Ex command or a function. Each answer is typed, or is part of the label to choose.
function M.start(action, ...)
  answers, M.said = { ... }, {}
  if type(action) == "string" then
    vim.cmd(action)
  else
    action()
  end
end

function M.told(words)
  M.wait("being told " .. words, function()
    return table.concat(M.said, "\n"):find(words, 1, true)
  end)
  assert(#answers == 0, "never asked for " .. tostring(answers[1]))
end

function M.refused(words, action, ...)
  M.expected = words
  M.start(action, ...)
  M.told(words)
  M.expected = nil
end

function M.text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
end

function M.preview(action, ...)
  M.start(action, ...)
  M.wait("a preview", function()
    return vim.bo.filetype == "diff"
  end)
  return M.text()
end

function M.press(key)
  vim.api.nvim_feedkeys(key, "x", false)
end

--- Runs an operation to its end. Returns the preview.
function M.apply(action, ...)
  local shown = M.preview(action, ...)
  M.press("a")
  M.told("Done: ")
  return shown
end

function M.open(path)
  vim.cmd.edit(path)
  M.wait("attaching to " .. path, function()
    return vim.lsp.get_clients({ bufnr = 0 })[1]
  end)
end

function M.finding(code)
  return vim.iter(vim.diagnostic.get(0)):find(function(each)
    return each.code == code
  end)
end

function M.go_to(code)
  M.wait(code, function()
    return M.finding(code)
  end)
  vim.api.nvim_win_set_cursor(0, { M.finding(code).lnum + 1, M.finding(code).col })
end

function M.has(text, words)
  assert(text:find(words, 1, true), ("%q is not in:\n%s"):format(words, text))
end

function M.disk(path)
  return table.concat(vim.fn.readfile(path), "\n")
end

return M
