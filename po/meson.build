texts = custom_target('texts.pot',
  output: 'texts.pot',
  command: [find_program('extract-texts.py'), meson.project_source_root() / 'data', '@OUTPUT@'],
  build_by_default: true,
  build_always_stale: true,
)

i18n.gettext('cytosol', preset: 'glib', args: [texts.full_path()])
