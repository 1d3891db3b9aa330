sources += files(
  'cfi_entries.c',
  'cfi_program.c',
  'exidx.c',
  'frame_rules.c',
  'frame_tables.c',
)
