sources += files(
  'field_filter.c',
  'field_values.c',
  'filter.c',
  'hits.c',
  'profile.c',
  'ranges.c',
  'session.c',
  'tallies.c',
  'time_offsets.c',
  'unnamed.c',
  'visit.c',
  'walk.c',
)
