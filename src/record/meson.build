sources += files(
  'counters.c',
  'refusal.c',
  'system.c',
  'target.c',
  'this_machine.c',
)
