sources += files(
  'filter.c',
  'profile.c',
  'ranges.c',
  'session.c',
  'unnamed.c',
  'walk.c',
)
