# These use only what a third party's plugin can: the installed headers and a key file.
foreach name : ['generic', 'generic-io', 'gfsd', 'player', 'scene-root', 'vrml-button']
  sources = [name / 'cyt-' + name + '.c']
  if name == 'player'
    sources += gnome.compile_resources('cyt-player-resources', 'player/player.gresource.xml',
      source_dir: 'player',
      c_name: 'cyt_player',
      extra_args: ['--internal'],
    )
  endif

  shared_module(name, sources,
    dependencies: world_dep,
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
