sources += files(
  'filter.c',
  'listing.c',
  'summary.c',
  'walk.c',
)
