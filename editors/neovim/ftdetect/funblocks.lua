-- Neovim's own file types give `.fb` to FreeBASIC.
vim.filetype.add({ extension = { fb = 'funblocks', funblocks = 'funblocks' } })
