epoxy_dep = dependency('epoxy')

render_resources = gnome.compile_resources('cyt-render-resources', 'render.gresource.xml',
  c_name: 'cyt_render',
  extra_args: ['--internal'],
)

render_lib = static_library('render',
  'cyt-backlog.c',
  'cyt-batches.c',
  'cyt-depth-band.c',
  'cyt-detailer.c',
  'cyt-draw-list.c',
  'cyt-draw-state.c',
  'cyt-gpu-cache.c',
  'cyt-mesh-pages.c',
  'cyt-multisample.c',
  'cyt-offscreen.c',
  'cyt-program-cache.c',
  'cyt-programs.c',
  'cyt-renderer.c',
  'cyt-runs.c',
  'cyt-sieve.c',
  'cyt-sky.c',
  'cyt-vertex-array.c',
  render_resources,
  dependencies: [geometry_dep, epoxy_dep],
  pic: true,
)
render_dep = declare_dependency(link_with: render_lib, dependencies: geometry_dep)
