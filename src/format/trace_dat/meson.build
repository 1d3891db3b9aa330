sources += files(
  'clock.c',
  'entries.c',
  'file.c',
  'kinds.c',
  'options.c',
  'rings.c',
  'salvage.c',
  'scan.c',
  'tasks.c',
  'trace_dat.c',
  'version6.c',
  'version7.c',
)
