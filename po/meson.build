texts = custom_target('texts.pot',
  input: virtual_cell_models,
  output: 'texts.pot',
  command: [find_program('extract-texts.py'), meson.project_source_root() / 'data', '@OUTPUT@', '@INPUT@'],
  build_by_default: true,
  build_always_stale: true,
)

# With line numbers, each change to the code would change every translation's file.
i18n.gettext('cytosol', preset: 'glib', args: ['--add-location=file', texts.full_path()])
