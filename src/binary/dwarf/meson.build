sources += files(
  'dwarf.c',
  'entries.c',
  'forms.c',
  'lines.c',
  'ranges.c',
  'scopes.c',
  'sharing.c',
  'split.c',
  'supplement.c',
  'units.c',
)
