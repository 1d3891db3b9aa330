sources += files(
  'c_type.c',
  'field.c',
  'field_parse.c',
  'formats.c',
  'lexer.c',
  'print.c',
)
