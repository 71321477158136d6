-- What source files get: a hint on code that notes cite, and an offer to update the notes when it is renamed.
-- The server is never attached to them, so Neovim asks it for nothing.
local buffers = require("memls.buffers")
local server = require("memls.server")
local ui = require("memls.ui")

local M = {}

local LONGEST_FILE = 1024 * 1024
local SIGNS = { "CLAUDE.md", "AGENTS.md", "GEMINI.md", "MEMORY.md", ".memls.toml", ".mem.yaml", ".cursorrules" }
local FOLDERS = { ".claude", ".cursor", ".kiro", "llmmem", "memory", "memories", "memory-bank" }
local namespace = vim.api.nvim_create_namespace("memls.code")
--- By client id, the offers that the user has yet to take, the latest first.
local offers = vim.defaulttable(function()
  return {}
end)

local function is_source(buffer)
  local settings = vim.tbl_get(vim.lsp.config.memls or {}, "settings", "memls") or {}
  return settings.sourceFiles ~= false
    and vim.api.nvim_buf_is_loaded(buffer)
    and vim.bo[buffer].buftype == ""
    and vim.bo[buffer].filetype ~= "markdown"
    and vim.api.nvim_buf_get_name(buffer) ~= ""
end

--- A cheap guess, so that other projects pay for no server.
local function has_memory(root)
  local claude = vim.env.CLAUDE_CONFIG_DIR or vim.fs.joinpath(vim.uv.os_homedir(), ".claude")
  return vim.uv.fs_stat(vim.fs.joinpath(claude, "projects", (root:gsub("%W", "-")), "memory"))
    or vim.iter({ SIGNS, FOLDERS }):flatten():any(function(name)
      return vim.uv.fs_stat(vim.fs.joinpath(root, name)) ~= nil
    end)
end

local tried = {}

--- Only once for a project: a server that was stopped stays so.
local function start_for(path)
  local root, config = server.root_of(path), vim.lsp.config.memls
  if not root or tried[root] or not (vim.lsp.is_enabled and vim.lsp.is_enabled("memls")) then
    return
  end
  tried[root] = true
  if has_memory(root) and (type(config.cmd) ~= "table" or vim.fn.executable(config.cmd[1]) == 1) then
    vim.lsp.start(vim.tbl_extend("force", config, { name = "memls", root_dir = root }), { attach = false })
  end
end

local function question_about(buffer)
  local is_short = vim.api.nvim_buf_get_offset(buffer, vim.api.nvim_buf_line_count(buffer)) <= LONGEST_FILE
  local lines = is_short and vim.api.nvim_buf_get_lines(buffer, 0, -1, true) or {}
  return { uri = vim.uri_from_bufnr(buffer), text = table.concat(lines, "\n") }
end

function M.draw(buffer)
  if not is_source(buffer) then
    return vim.api.nvim_buf_is_loaded(buffer) and vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  end
  local path, tick = vim.api.nvim_buf_get_name(buffer), vim.b[buffer].changedtick
  local client = server.serving(path)
  if not client then
    return start_for(path)
  end
  -- Given a buffer, Neovim would send that buffer's changes first.
  client.rpc.request("memls/sourceLenses", question_about(buffer), function(_, lenses)
    if not vim.api.nvim_buf_is_loaded(buffer) or vim.b[buffer].changedtick ~= tick then
      return
    end
    vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
    for _, lens in ipairs(lenses or {}) do
      local hint = { virt_text = { { " " .. lens.title, "LspCodeLens" } }, hl_mode = "combine", strict = false }
      vim.api.nvim_buf_set_extmark(buffer, namespace, lens.line, 0, hint)
    end
  end)
end

function M.refresh()
  vim.iter(vim.api.nvim_list_wins()):map(vim.api.nvim_win_get_buf):each(M.draw)
end

--- Offers the passages of the nearest hint at or above the cursor.
function M.show(client)
  local lenses = ui.await(function(done)
    client.rpc.request("memls/sourceLenses", question_about(0), function(_, answer)
      done(answer or {})
    end)
  end)
  local lens = vim.iter(lenses):rfind(function(each)
    return each.line < vim.fn.line(".")
  end) or lenses[1] or ui.stop("No note cites this file, or a name that it defines.")
  local choices = vim.tbl_map(function(passage)
    local place = vim.fn.fnamemodify(passage.path, ":~:.")
    return { label = ("%s:%d  %s"):format(place, passage.line, passage.excerpt), value = passage }
  end, lens.passages)
  local passage = ui.select(("Notes on %s:"):format(type(lens.name) == "string" and lens.name or "this file"), choices)
  buffers.open(passage.path)
  vim.api.nvim_win_set_cursor(0, { math.min(passage.line, vim.api.nvim_buf_line_count(0)), 0 })
end

--- Call it before a buffer is written.
function M.writing(buffer, path)
  local client, status = is_source(buffer) and server.serving(path), vim.uv.fs_stat(path)
  local file = client and status and status.type == "file" and status.size <= LONGEST_FILE and io.open(path, "rb")
  if file then
    local saved = { uri = vim.uri_from_fname(path), before = file:read("*a") }
    file:close()
    -- This runs once the write has ended.
    vim.schedule(function()
      pcall(client.rpc.request, "memls/sourceSaved", saved, function() end)
    end)
  end
end

--- Call it before a buffer gets another name, as from `vim.lsp.util.rename()`. `:saveas` alone leaves the old file.
function M.renaming(buffer)
  local old = vim.api.nvim_buf_get_name(buffer)
  local client = is_source(buffer) and server.serving(old)
  vim.schedule(function()
    local new = client and vim.api.nvim_buf_is_valid(buffer) and vim.api.nvim_buf_get_name(buffer)
    if new and vim.uv.fs_stat(new) and not vim.uv.fs_stat(old) then
      local file = { oldUri = vim.uri_from_fname(old), newUri = vim.uri_from_fname(new) }
      client.rpc.notify("workspace/didRenameFiles", { files = { file } })
    end
  end)
end

--- A question would interrupt the work on the code, so the offer waits for `:Memls follow`.
function M.offer(id, renamed)
  if not vim.deep_equal(offers[id][1], renamed) then
    local about = renamed.offer.arguments
    offers[id] = vim.tbl_filter(function(earlier)
      return not vim.deep_equal(earlier.offer.arguments.old, about.old)
    end, offers[id])
    table.insert(offers[id], 1, renamed)
    ui.tell(renamed.message .. " :Memls follow updates the notes.")
  end
end

function M.follow(client)
  local waiting = offers[client.id]
  local choices = vim.tbl_map(function(renamed)
    return { label = renamed.message, value = renamed }
  end, waiting)
  local chosen = #waiting > 1 and ui.select("Follow which rename:", choices)
    or waiting[1]
    or ui.stop("No code that notes cite has been renamed here.")
  offers[client.id] = vim.tbl_filter(function(renamed)
    return renamed ~= chosen
  end, waiting)
  require("memls.flow").run(client, chosen.offer.command, chosen.offer.arguments)
end

return M
