sources += files(
  'compressed.c',
  'debug_sections.c',
  'elf_file.c',
  'elf_symbols.c',
  'module_layout.c',
  'relocate.c',
)
