-- The defaults of vim.lsp.config('parsimon'). No file type is listed, since agents should see unsaved text in any.

local parsimon = require('parsimon')
local edits = require('parsimon.edits')

---@type vim.lsp.Config
return {
  cmd = { parsimon.binary(), 'lsp' },
  root_dir = function(buffer, start_in)
    start_in(parsimon.root_of(buffer))
  end,
  -- An agent should read what was typed a moment ago, and its edits must be made for the newest version.
  flags = { debounce_text_changes = 0 },
  capabilities = {
    experimental = { parsimon = true },
    workspace = { workspaceEdit = { documentChanges = true } },
  },
  handlers = {
    ['workspace/applyEdit'] = edits.apply,
    ['parsimon/save'] = edits.save,
    ['parsimon/activity'] = edits.record,
    ['parsimon/attached'] = require('parsimon.sharing').send_all,
  },
  commands = { ['parsimon.showUses'] = require('parsimon.commands').show_uses },
  on_init = require('parsimon.stand_back').install,
}
