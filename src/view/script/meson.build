sources += files(
  'fields.c',
  'ftrace_text.c',
  'hardware_text.c',
  'record_text.c',
  'sample_json.c',
  'sample_text.c',
  'script.c',
  'stack_text.c',
)
