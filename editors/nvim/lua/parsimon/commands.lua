-- :Parsimon, and the command of a code lens.

local parsimon = require('parsimon')
local edits = require('parsimon.edits')

local M = {}

---@param run fun(client: vim.lsp.Client, id: string, file: parsimon.EditedFile)
---@return fun()
local function on_last_edit(run)
  return function()
    local call = edits.last()
    local client = call and vim.lsp.get_client_by_id(call.client_id)
    if not call or not client then
      return vim.notify('parsimon: no agent has edited yet')
    end
    local here = vim.iter(call.edit.files):find(function(file)
      return file.uri == vim.uri_from_bufnr(0)
    end)
    run(client, call.edit.id, here or call.edit.files[1])
  end
end

---@param use? fun(result: any)
---@return lsp.Handler
local function unless_failed(use)
  return function(error, result)
    if error then
      vim.notify('parsimon: ' .. error.message, vim.log.levels.ERROR)
    elseif use then
      use(result)
    end
  end
end

---@type table<string, fun()>
local commands = {
  status = function()
    local lines = vim.tbl_map(function(client)
      local others = table.concat(require('parsimon.stand_back').filetypes(client), ', ')
      return ('parsimon: %s; standing back for: %s'):format(client.root_dir, others ~= '' and others or 'none')
    end, parsimon.clients())
    vim.notify(#lines > 0 and table.concat(lines, '\n') or 'parsimon is not running: see :checkhealth parsimon')
  end,

  edits = function()
    edits.update_quickfix(true)
    vim.cmd.copen()
  end,

  calls = function()
    local lines = vim.tbl_map(function(call)
      return ('%s %s %s%s'):format(os.date('%X', call.time), call.tool, call.summary, call.failed and ' (failed)' or '')
    end, vim.list_slice(edits.calls, 1, 20))
    vim.notify(#lines > 0 and table.concat(lines, '\n') or 'parsimon: no agent has called yet')
  end,

  diff = on_last_edit(function(client, id, file)
    local show = unless_failed(function(texts)
      for _, side in ipairs({ { 'tabnew', texts.before }, { 'rightbelow vnew', texts.after } }) do
        vim.cmd(side[1] .. ' | setlocal buftype=nofile bufhidden=wipe noswapfile nobuflisted')
        vim.api.nvim_buf_set_lines(0, 0, -1, false, vim.split((side[2]:gsub('\r?\n$', '')), '\r?\n'))
        vim.bo.filetype = vim.filetype.match({ filename = file.path }) or ''
        vim.cmd.diffthis()
      end
    end)
    client:request('parsimon/editTexts', { uri = file.uri, id = id }, show)
  end),

  undo = on_last_edit(function(client, id, file)
    local command = { command = 'parsimon.undoEdit', arguments = { { uri = file.uri, id = id } } }
    client:request('workspace/executeCommand', command, unless_failed())
  end),

  restart = function()
    for _, client in ipairs(parsimon.clients()) do
      client:stop()
    end
    vim.iter(vim.api.nvim_list_bufs()):each(parsimon.attach)
  end,
}

---@param typed string
---@return string[]
function M.complete(typed)
  local names = vim.tbl_filter(function(name)
    return vim.startswith(name, typed)
  end, vim.tbl_keys(commands))
  table.sort(names)
  return names
end

---@param name string
function M.run(name)
  local command = commands[name == '' and 'status' or name]
  if not command then
    return vim.notify('parsimon: the commands are ' .. table.concat(M.complete(''), ', '), vim.log.levels.ERROR)
  end
  command()
end

---@param command lsp.Command
---@param context { client_id: integer }
function M.show_uses(command, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  local show = unless_failed(function(locations)
    local items = vim.lsp.util.locations_to_items(locations, client.offset_encoding)
    vim.fn.setqflist({}, ' ', { title = command.title, items = items })
    vim.cmd.copen()
  end)
  client:request('workspace/executeCommand', { command = command.command, arguments = command.arguments }, show)
end

return M
