ui_resources = gnome.compile_resources('cyt-ui-resources', 'ui/ui.gresource.xml',
  source_dir: ['ui', 'icons'],
  c_name: 'cyt_ui',
)

i18n.merge_file(
  input: app_id + '.desktop.in',
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'applications',
)

i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: app_id + '.metainfo.xml',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'metainfo',
)

configure_file(
  input: 'cytosol-server.service.in',
  output: 'cytosol-server@.service',
  configuration: {'bindir': bindir},
  install_dir: prefix / 'lib/systemd/system',
)

install_data(app_id + '.gschema.xml', install_dir: schemadir)
gnome.post_install(glib_compile_schemas: true)

install_data('icons' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_subdir('worlds/playground', install_dir: worlddir)
subdir('worlds/virtual-cell')
install_subdir('lessons', install_dir: datadir / 'cytosol')
