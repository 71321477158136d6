-- Shows the server's questions until it has a command's arguments.
local server = require("memls.server")
local sources = require("memls.sources")
local ui = require("memls.ui")
local writing = require("memls.writing")

local M = {}

--- One function for each kind of question. It returns what the answer adds to the arguments.
local kinds = {}

local function typed(question, options)
  options.prompt = question.prompt .. (question.is_optional and " (optional): " or ": ")
  local text = ui.input(options)
  if text == "" and not question.is_optional then
    ui.stop("Nothing was written.")
  end
  return text
end

function kinds.text(question)
  if question.is_long then
    return { [question.key] = writing.text(question) }
  end
  return { [question.key] = typed(question, { default = question.initial }) }
end

function kinds.path(question, answers)
  local initial = question.initial or ""
  local default = initial ~= "" and ui.one_line(vim.fn.fnamemodify(sources.from(answers.folder, initial), ":~:.")) or nil
  -- Completion would run what a file's name has between backticks.
  local completion = not (default and default:find("`")) and "file" or nil
  return { [question.key] = sources.located(typed(question, { completion = completion, default = default })) }
end

kinds.files = kinds.path

function kinds.selection(question, answers, command)
  return { [question.key] = sources.lines(), origin = command.takes.origin and (answers.origin or sources.origin()) }
end

function kinds.clipboard(question, answers, command)
  return { [question.key] = sources.clipboard(), origin = command.takes.origin and (answers.origin or "clipboard") }
end

function kinds.pick(question)
  local choices = vim.tbl_map(function(choice)
    local about = choice.description ~= "" and choice.description or choice.detail
    return { label = about == "" and choice.label or ("%s  (%s)"):format(choice.label, about), value = choice.sets }
  end, question.choices)
  if question.takes_other then
    table.insert(choices, { label = "Another…", value = {} })
  end
  local sets = ui.select(question.prompt, choices)
  return vim.tbl_isempty(sets) and kinds.text(question) or sets
end

--- Returns `arguments` with the answer to each prompt that they leave open, or else the server's refusal.
function M.try(client, command, arguments)
  local name = vim.api.nvim_buf_get_name(0)
  local asking = { name = command.name, file = vim.uv.fs_realpath(name) or name, takesFile = true }
  while true do
    asking.answers = vim.tbl_isempty(arguments) and vim.empty_dict() or arguments
    local step, refusal = server.try(client, "prompt", asking)
    if refusal or not step.question then
      return step and step.answers, refusal
    end
    arguments = vim.tbl_extend("force", step.answers, kinds[step.question.kind](step.question, step.answers, command))
  end
end

--- As `try`, but a refusal ends the task.
function M.complete(client, command, arguments)
  local answers, refusal = M.try(client, command, arguments)
  return answers or ui.stop(refusal.message)
end

return M
