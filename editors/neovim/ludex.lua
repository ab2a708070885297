-- Ludex for Neovim 0.11 and later. Copy this file to ~/.config/nvim/plugin/.
vim.filetype.add({ extension = { rules = "ludex", scenario = "ludex" } })

vim.lsp.config("ludex", { cmd = { "ludex", "lsp" }, filetypes = { "ludex" } })
vim.lsp.enable("ludex")

vim.api.nvim_create_autocmd("FileType", {
  pattern = "ludex",
  callback = function()
    vim.bo.commentstring = "# %s"
    vim.bo.expandtab, vim.bo.shiftwidth = true, 2
  end,
})

-- Neovim reads no TextMate grammar, so these give the plainest colours.
vim.api.nvim_create_autocmd("Syntax", {
  pattern = "ludex",
  callback = function()
    vim.cmd([[
      syntax keyword Keyword use change remove scenario on per adjust action given expect refuse
      syntax keyword Conditional if then else for while choose where
      syntax match Number /\<\d\+\>/
      syntax match Comment /#.*/
      syntax region String start=/"/ skip=/\\./ end=/"\|$/
    ]])
  end,
})
