world_resources = gnome.compile_resources('cyt-world-resources', 'space/world.gresource.xml',
  source_dir: 'space',
  c_name: 'cyt_world',
  extra_args: ['--internal'],
)

pango_dep = dependency('pangocairo')
pixbuf_dep = dependency('gdk-pixbuf-2.0')

# The one copy of the world, and of all below it, in a client process.
libcytosol = shared_library('cytosol',
  'class/cyt-book-export.c',
  'class/cyt-classroom.c',
  'class/cyt-student.c',
  'media/cyt-media-process.c',
  'media/cyt-mixer.c',
  'panels/cyt-album.c',
  'panels/cyt-book-pages.c',
  'panels/cyt-drafts.c',
  'panels/cyt-figure.c',
  'panels/cyt-form.c',
  'panels/cyt-guide.c',
  'panels/cyt-items.c',
  'panels/cyt-nearby.c',
  'panels/cyt-panels.c',
  'session/cyt-calls.c',
  'session/cyt-graph.c',
  'session/cyt-known-servers.c',
  'session/cyt-link.c',
  'session/cyt-server-clock.c',
  'session/cyt-session.c',
  'session/cyt-stub.c',
  'space/cyt-decode-image.c',
  'space/cyt-loader.c',
  'space/cyt-local-world.c',
  'space/cyt-navigator.c',
  'space/cyt-pointer.c',
  'space/cyt-shared-loads.c',
  'space/cyt-socket.c',
  'space/cyt-space.c',
  'space/cyt-space-host.c',
  'space/cyt-viewpoints.c',
  'things/cyt-conversion.c',
  'things/cyt-plugins.c',
  'things/cyt-thing.c',
  'travel/cyt-attachment.c',
  'travel/cyt-avatar.c',
  'travel/cyt-bag.c',
  'travel/cyt-looks.c',
  'travel/cyt-map.c',
  'travel/cyt-preload.c',
  world_resources,
  link_whole: [wire_lib, script_lib, vrml_lib, geometry_lib, render_lib, assets_lib],
  link_args: '-Wl,-Bsymbolic-functions',
  dependencies: [base_dep, pango_dep, pixbuf_dep, dependency('gmodule-no-export-2.0')],
  soversion: plugin_abi,
  install: true,
)
world_dep = declare_dependency(link_with: libcytosol, dependencies: [base_dep, pango_dep.partial_dependency(compile_args: true), pixbuf_dep.partial_dependency(compile_args: true)])

media_worker = executable('cytosol-media-worker', 'media/cyt-media-worker.c',
  dependencies: [base_dep, dependency('gstreamer-app-1.0')],
  install: true,
  install_dir: pkglibexecdir,
)

header_dir = 'cytosol-@0@'.format(plugin_abi)
install_headers('things' / 'cyt-thing.h', subdir: header_dir / 'world' / 'things')
install_headers('..' / 'wire' / 'cyt-value.h', subdir: header_dir / 'wire')

import('pkgconfig').generate(
  name: 'cytosol',
  description: 'For writing Cytosol plugins',
  libraries: ['-L${libdir}', '-lcytosol'],
  requires: ['gio-2.0', 'gmodule-no-export-2.0'],
  subdirs: header_dir,
  variables: ['plugindir=${libdir}/cytosol/plugins'],
)
