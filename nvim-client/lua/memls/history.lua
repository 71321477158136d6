-- The changes to a note or a store in a tab page: their list below, and one of them above in diff mode.
local buffers = require("memls.buffers")
local flow = require("memls.flow")
local server = require("memls.server")
local sheet = require("memls.sheet")
local ui = require("memls.ui")

local M = {}

local MOST_CHANGES = 200
local LIST_HEIGHT = 8

local function local_time(time)
  return os.date("%Y-%m-%d %H:%M", vim.fn.strptime("%Y-%m-%dT%H:%M:%S%z", (time:gsub("Z$", "+0000"))))
end

local function row(change)
  return {
    { local_time(change.time) .. "  ", "Comment" },
    { ("%-8s "):format(change.change) },
    { vim.fs.basename(change.path) .. "  ", "Directory" },
    { change.by and change.by .. "  " or "", "Identifier" },
    { change.summary or "" },
  }
end

local function version_of(client, change)
  return server.ask(client, "show-version", { entry = change.path, id = change.id })
end

local function close_windows(windows)
  for _, window in ipairs(windows) do
    if vim.api.nvim_win_is_valid(window) then
      vim.api.nvim_win_close(window, true)
    end
  end
end

--- Returns the two windows, which it opens above `list`.
local function show_diff(version, list)
  local windows = {}
  for number, side in ipairs({ { version.before, " Before" }, { version.text, " After" } }) do
    local place = number == 1 and { split = "above", win = list } or { split = "right", win = windows[1] }
    local buffer = buffers.scratch(side[1] or "", "")
    -- With a filetype, a language server would take it for a note.
    vim.bo[buffer].syntax = "markdown"
    windows[number] = vim.api.nvim_open_win(buffer, false, place)
    vim.api.nvim_win_call(windows[number], vim.cmd.diffthis)
    local options = vim.wo[windows[number]][0]
    options.statusline, options.wrap, options.cursorline = side[2], true, false
  end
  vim.api.nvim_win_set_height(list, LIST_HEIGHT)
  return windows
end

local function restore(client, change)
  local choices = vim.tbl_map(function(offer)
    return { label = offer.title, value = offer }
  end, version_of(client, change).offers)
  if not choices[1] then
    ui.stop("This is the note's only version.")
  end
  local offer = choices[2] and ui.select("What should come back?", choices) or choices[1].value
  flow.run(client, offer.command, offer.arguments)
end

local function browse(client, arguments, wanted)
  arguments = vim.tbl_extend("keep", arguments, { limit = MOST_CHANGES })
  local changes, sides = server.ask(client, "log", arguments), {}
  if #changes == 0 then
    return ui.tell("No change is known yet.")
  end
  vim.cmd("tab split")
  local list, buffer = sheet.open("memls-history")
  vim.cmd("silent only")
  vim.wo[list][0].wrap, vim.wo[list][0].cursorline = false, true
  vim.wo[list][0].statusline = " History   <CR> Show the change   r Restore   q Close"

  local function chosen()
    return changes[vim.api.nvim_win_get_cursor(list)[1]]
  end
  local function show()
    local version = version_of(client, chosen())
    if vim.api.nvim_win_is_valid(list) then
      close_windows(sides)
      sides = show_diff(version, list)
    end
  end
  local function restore_and_renew()
    restore(client, chosen())
    local renewed = server.ask(client, "log", arguments)
    if vim.api.nvim_win_is_valid(list) and not vim.deep_equal(renewed, changes) then
      changes = renewed
      -- The operation has opened the note in this tab page.
      vim.api.nvim_set_current_win(list)
      vim.cmd("silent! only")
      sheet.draw(buffer, vim.tbl_map(row, changes))
      vim.api.nvim_win_set_cursor(list, { 1, 0 })
      show()
    end
  end
  sheet.draw(buffer, vim.tbl_map(row, changes))
  sheet.bind(buffer, {
    { key = "<CR>", title = "Show the change", press = show },
    { key = "r", title = "Restore", press = restore_and_renew },
    { key = "q", title = "Close", press = vim.cmd.tabclose },
  })
  for number, change in ipairs(changes) do
    if change.id == wanted then
      vim.api.nvim_win_set_cursor(list, { number, 0 })
    end
  end
  show()
end

function M.log(client, arguments)
  browse(client, arguments)
end

--- The note's history, on the change that last wrote the cursor's line.
function M.blame(client, arguments)
  if vim.bo.modified then
    ui.stop("Save the note first. Its history knows only saved lines.")
  end
  local line = vim.fn.line(".")
  local blamed = server.ask(client, "blame", arguments)[line]
  browse(client, vim.tbl_extend("keep", arguments, { limit = 0 }), blamed and blamed.id)
end

return M
