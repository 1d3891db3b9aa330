sources += files(
  'filter.c',
  'hits.c',
  'profile.c',
  'ranges.c',
  'session.c',
  'tallies.c',
  'unnamed.c',
  'walk.c',
)
