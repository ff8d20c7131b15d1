# What a plugin's author gets: the headers, a library with only their functions, and a reference.
api_headers = files('cyt-thing.h', '../../wire/cyt-value.h')
header_dir = 'cytosol-@0@'.format(plugin_abi)
install_headers(api_headers[0], subdir: header_dir / 'world' / 'things')
install_headers(api_headers[1], subdir: header_dir / 'wire')

libcytosol = shared_library('cytosol',
  custom_target(
    input: api_headers,
    output: 'cyt-filter.c',
    command: [find_program('make-filter.py'), '@OUTPUT@', '@INPUT@'],
  ),
  link_args: '-Wl,--filter=libcytosol-private.so.@0@'.format(plugin_abi),
  override_options: ['b_sanitize=none'],
  soversion: plugin_abi,
  build_rpath: '$ORIGIN/..',
  install: true,
  install_rpath: '$ORIGIN',
)
plugin_dep = declare_dependency(link_with: libcytosol, dependencies: base_dep)

import('pkgconfig').generate(
  name: 'cytosol',
  description: 'For writing Cytosol plugins',
  libraries: ['-L${libdir}', '-lcytosol'],
  requires: ['gio-2.0', 'gmodule-no-export-2.0'],
  subdirs: header_dir,
  variables: ['plugindir=${libdir}/cytosol/plugins', 'tool=' + bindir / 'cytosol-tool'],
)

if get_option('reference')
  gir = gnome.generate_gir(libcytosol_private,
    sources: api_headers,
    namespace: 'Cytosol',
    nsversion: plugin_abi.to_string(),
    identifier_prefix: 'Cyt',
    symbol_prefix: 'cyt',
    header: 'world/things/cyt-thing.h',
    includes: ['Gio-2.0', 'GModule-2.0'],
    dependencies: base_dep,
  )
  custom_target('reference',
    input: ['reference.toml', gir[0]],
    output: header_dir,
    command: [find_program('gi-docgen'), 'generate', '--quiet', '--fatal-warnings', '--no-namespace-dir',
              '--config=@INPUT0@', '--output-dir=@OUTPUT@', '@INPUT1@'],
    install: true,
    install_dir: datadir / 'doc',
  )
endif
