sources += files(
  'annotate.c',
  'annotate_json.c',
  'annotate_text.c',
  'annotation.c',
  'annotator.c',
  'arrows.c',
  'choice.c',
)
