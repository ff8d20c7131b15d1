# These use only what a third party's plugin can: the installed headers and a key file. Chart
# also shares the CSV and JSON readers, rather than have its own.
foreach name : ['chart', 'generic', 'generic-io', 'gfsd', 'item', 'player', 'portal', 'scene-root', 'vrml-button']
  sources = [name / 'cyt-' + name + '.c']
  dependencies = [plugin_dep]
  if name == 'chart'
    sources += ['chart/cyt-chart-data.c', 'chart/cyt-chart-model.c', 'chart/cyt-chart-plot.c']
    dependencies += [json_dep, records_dep]
  elif name in ['player', 'portal']
    sources += gnome.compile_resources('cyt-' + name + '-resources', name / name + '.gresource.xml',
      source_dir: name,
      c_name: 'cyt_' + name,
      extra_args: ['--internal'],
    )
  endif

  shared_module(name, sources,
    dependencies: dependencies,
    link_args: '-Wl,--exclude-libs,ALL',
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: plugindir,
    install_rpath: libdir,
  )
  import('fs').copyfile(name / name + '.plugin', install: true, install_dir: plugindir)
endforeach

foreach name : ['generic', 'gfsd', 'vrml-button']
  install_headers(name / 'cyt-' + name + '.h', subdir: header_dir / name)
endforeach

plugin_build_dir = meson.current_build_dir()
