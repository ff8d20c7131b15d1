ui_resources = gnome.compile_resources('cyt-ui-resources', 'ui/ui.gresource.xml',
  source_dir: ['ui', 'icons'],
  c_name: 'cyt_ui',
)

web_resources = gnome.compile_resources('cyt-web-resources', 'web/web.gresource.xml',
  source_dir: ['web', 'icons'],
  c_name: 'cyt_web',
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
  input: configure_file(
    input: app_id + '.metainfo.xml.in',
    output: app_id + '.metainfo.xml.in',
    configuration: {'site': get_option('site')},
  ),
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
install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: datadir / 'mime/packages')
gnome.post_install(
  glib_compile_schemas: true,
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)

foreach program : ['cytosol', 'cytosol-server', 'cytosol-tool']
  install_data('completion/cytosol.bash', rename: program, install_dir: datadir / 'bash-completion/completions')
endforeach

install_data('icons' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
subdir('worlds/playground')
subdir('worlds/virtual-cell')
install_subdir('kit', install_dir: fs.parent(kitdir))
install_subdir('lessons', install_dir: datadir / 'cytosol')

install_subdir('plugin-template', install_dir: fs.parent(templatedir))
install_subdir('moo', install_dir: fs.parent(moodir))
foreach model : ['button', 'dial', 'flask', 'helix', 'lamp', 'parts', 'pavilion']
  install_data('worlds/playground' / model + '.wrl', install_dir: moodir / 'demo')
endforeach
