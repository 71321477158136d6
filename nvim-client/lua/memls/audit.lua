-- One place to settle what needs judgement. The evidence has one window, and the verdicts another below it.
local buffers = require("memls.buffers")
local evidence = require("memls.evidence")
local server = require("memls.server")
local sheet = require("memls.sheet")
local ui = require("memls.ui")
local waiting = require("memls.waiting")

local M = {}

local View = {}
View.__index = View

--- The view that is open.
local shown

local function key(name, title, press, ...)
  return { key = name, title = title, press = press, arguments = { ... } }
end

function View:is_open()
  return vim.api.nvim_buf_is_valid(self.evidence) and vim.api.nvim_buf_is_valid(self.verdicts)
end

function View:close()
  for _, buffer in ipairs({ self.verdicts, self.evidence }) do
    if vim.api.nvim_buf_is_valid(buffer) then
      vim.api.nvim_buf_delete(buffer, { force = true })
    end
  end
end

--- A refusal is shown in the view, and gives nothing.
function View:request(name, arguments)
  local answer, refusal = server.try(self.client, name, arguments)
  if refusal then
    self.news = { refusal.message, "WarningMsg" }
  end
  return answer, refusal
end

--- The list is made anew, since one verdict can settle several items.
function View:renew(wanted)
  if self:is_open() then
    sheet.draw(self.verdicts, { { { "Looking again…", "Comment" } } })
  end
  self.items = self:request("audit", self.scope) or self.items
  self.position = math.max(1, math.min(self.position, #self.items))
  for position, item in ipairs(self.items) do
    self.position = item.id == wanted and position or self.position
  end
end

function View:id()
  return (self.items[self.position] or {}).id
end

function View:ask(offer)
  buffers.catch_up(self.client)
  local plan, refusal = self:request(offer.command, vim.tbl_extend("force", offer.arguments, { dryRun = true }))
  local unsaved = buffers.modified(refusal and type(refusal.data) == "table" and refusal.data.unsaved or {})
  self.remedy = unsaved[1] and key("s", "Save and go on", View.save_and_ask, unsaved, offer)
  self.plan = plan and plan.files[1] and plan
  if plan and not self.plan then
    self.news = { table.concat({ "Nothing to change.", unpack(plan.notes) }, " "), "WarningMsg" }
  end
end

--- An offer holds answers, which the server turns into arguments.
function View:ask_instead(offer)
  local step = self:request("prompt", { name = offer.command, answers = offer.arguments })
  self.plan = nil
  if step then
    self:ask({ command = offer.command, arguments = step.answers })
  end
end

function View:save_and_ask(unsaved, offer)
  buffers.save(unsaved)
  self.news = nil
  self:ask(offer)
end

function View:cancel()
  self.plan = nil
end

function View:confirm()
  local plan = self.plan
  self.plan = nil
  local done = self:request("apply", { token = plan.token })
  if done then
    buffers.follow(done)
    self.undos[#self.undos + 1] = done.undo and { offer = done.undo, item = self:id() }
    self.news = { ("Done: %s."):format(done.title), "DiagnosticOk" }
    local listed = vim.iter(self.items):map(function(item)
      return item.paths
    end)
    listed = listed:flatten():totable()
    local is_note_changed = vim.iter(done.files):any(function(file)
      return vim.list_contains(listed, file.path)
    end)
    if is_note_changed or not self.items[2] then
      self:renew(self:id())
    else
      -- The other items are as they were, so the user need not wait for the audit.
      table.remove(self.items, self.position)
      self.position = math.min(self.position, #self.items)
    end
  end
end

function View:undo()
  local last = self.undos[#self.undos]
  local done = self:request(last.offer.command, last.offer.arguments)
  if done then
    buffers.follow(done)
    table.remove(self.undos)
    self.news = { done.title:gsub("^Undo:", "Undone:") .. ".", "DiagnosticOk" }
    self:renew(last.item)
  end
end

function View:step(by)
  self.position, self.remedy = (self.position - 1 + by) % #self.items + 1, nil
end

function View:choose()
  local labels = {}
  for position, item in ipairs(self.items) do
    local names = table.concat(vim.tbl_map(vim.fs.basename, item.paths), ", ")
    labels[position] = { label = ("%s: %s"):format(item.kind, names), value = position }
  end
  -- A picker that is cancelled never returns.
  self.is_busy = false
  self.position, self.remedy = ui.select("Go to:", labels), nil
end

--- Opens the file under the cursor, or else the first, above the view.
function View:edit()
  local line = vim.api.nvim_get_current_buf() == self.evidence and self.lines[vim.fn.line(".")] or {}
  local excerpt = line.excerpt or self.items[self.position].excerpts[1][1]
  if vim.api.nvim_win_is_valid(self.origin) then
    vim.api.nvim_set_current_win(self.origin)
  end
  buffers.open(excerpt.path)
  vim.api.nvim_win_set_height(0, math.max(vim.fn.winheight(0), math.floor(vim.o.lines / 3)))
  vim.api.nvim_win_set_cursor(0, { math.min(excerpt.line, vim.api.nvim_buf_line_count(0)), 0 })
  vim.cmd("normal! zvzz")
end

function View:keys()
  local item, plan = self.items[self.position], self.plan
  if plan then
    local answers = { key("<CR>", "Confirm", View.confirm), key("<Esc>", "Cancel", View.cancel) }
    for number, offer in ipairs(plan.offers) do
      table.insert(answers, key(tostring(number), offer.title, View.ask_instead, offer))
    end
    return answers, { key("q", "Close", View.close) }
  end
  local verdicts, tools = { self.remedy }, { self.undos[1] and key("u", "Undo", View.undo) }
  for _, action in ipairs(item and item.actions or {}) do
    table.insert(verdicts, key(action.key, action.title, View.ask, action))
  end
  if self.items[2] then
    vim.list_extend(tools, { key("n", "Next", View.step, 1), key("p", "Previous", View.step, -1) })
    table.insert(tools, key("i", "All items", View.choose))
  end
  tools[#tools + 1] = item and key("e", "Edit", View.edit)
  return verdicts, vim.list_extend(tools, { key("q", "Close", View.close) })
end

--- One thing at a time, so that a second key cannot fall on the next item before it is seen.
function View:work(task, ...)
  if not self.is_busy then
    self.is_busy = true
    task(self, ...)
    self.is_busy = false
    self:draw()
  end
end

--- The verdicts get the rows that they need, up to half of the screen while the evidence needs the rest.
function View:fit(upper, lower)
  local function needed(window)
    return vim.api.nvim_win_text_height(window, {}).all
  end
  local room = vim.o.lines - vim.o.cmdheight - 6
  local below = math.min(needed(lower), math.max(math.floor(room / 2), room - needed(upper)))
  vim.wo[lower].winfixheight = false
  vim.api.nvim_win_set_height(upper, 1)
  vim.api.nvim_win_set_height(lower, below)
  vim.wo[lower].winfixheight = true
  vim.api.nvim_win_set_height(upper, math.min(needed(upper), room - below))
  vim.api.nvim_win_set_height(lower, below)
end

function View:draw()
  if not self:is_open() then
    return
  end
  local upper, lower = vim.fn.win_findbuf(self.evidence)[1], vim.fn.win_findbuf(self.verdicts)[1]
  local item, plan, width = self.items[self.position], self.plan, vim.api.nvim_win_get_width(lower)
  self.lines = item and evidence.of_item(item) or { { { "Nothing needs judgement.", "Title" } } }
  sheet.draw(self.evidence, self.lines)
  local verdicts, tools = self:keys()
  local question = plan and { plan.title .. (plan.reversible and "?" or "? This cannot be undone."), "Question" }
  local below = { (question or self.news) and { question or self.news } }
  vim.list_extend(below, sheet.legend(verdicts, width))
  sheet.draw(self.verdicts, vim.list_extend(below, plan and evidence.of_plan(plan) or sheet.legend(tools, width)))
  local keys = vim.tbl_map(function(each)
    local function press()
      self:work(each.press, unpack(each.arguments))
    end
    return { key = each.key, title = each.title, press = press }
  end, vim.list_extend(verdicts, tools))
  sheet.bind(self.evidence, keys)
  sheet.bind(self.verdicts, keys)
  vim.wo[upper][0].statusline = item and (" Audit: %d of %d, %s"):format(self.position, #self.items, item.kind) or " Audit"
  vim.wo[lower][0].statusline = " Verdicts"
  if self.drawn ~= self:id() then
    vim.api.nvim_win_set_cursor(upper, { 1, 0 })
  end
  self.drawn = self:id()
  if vim.list_contains({ upper, lower }, vim.api.nvim_get_current_win()) then
    self:fit(upper, lower)
  end
end

--- Closing one window closes both. Coming back from a note shows what the edit has settled.
function View:follow()
  local is_outdated = false
  for _, buffer in ipairs({ self.evidence, self.verdicts }) do
    local close = vim.schedule_wrap(function()
      self:close()
    end)
    vim.api.nvim_create_autocmd("BufWipeout", { buffer = buffer, callback = close })
    vim.api.nvim_create_autocmd("WinEnter", {
      buffer = buffer,
      callback = function()
        if is_outdated and not self.plan then
          is_outdated = false
          ui.task(function()
            self:work(View.renew, self:id())
          end)
        end
      end,
    })
  end
  vim.api.nvim_create_autocmd("BufWritePost", {
    callback = function()
      is_outdated = true
      return not self:is_open()
    end,
  })
end

function M.show(client, arguments)
  local items, refusal = waiting.try(client, "audit", arguments)
  if shown then
    shown:close()
  end
  if refusal then
    ui.stop(refusal.message)
  elseif #items == 0 then
    return ui.tell("Nothing needs judgement.")
  end
  shown = setmetatable({ client = client, scope = arguments, items = items, position = 1, undos = {} }, View)
  shown.origin = vim.api.nvim_get_current_win()
  local upper
  upper, shown.evidence = sheet.open("memls-audit")
  vim.wo[upper][0].breakindentopt = "list:-1"
  vim.bo[shown.evidence].formatlistpat = [[^ *\(\d\+\|was\|now\)  ]]
  shown.verdicts = select(2, sheet.open("memls-audit"))
  vim.api.nvim_set_current_win(upper)
  shown:follow()
  shown:draw()
end

return M
