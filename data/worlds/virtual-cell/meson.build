virtual_cell_dir = worlddir / 'virtual-cell'

virtual_cell_models = custom_target('virtual-cell',
  command: [find_program('python3'), '-B', files('generators/generate.py'), '@OUTDIR@'],
  depend_files: files(
    'generators/blobs.py',
    'generators/cells.py',
    'generators/chains.py',
    'generators/diorama.py',
    'generators/furniture.py',
    'generators/labels.py',
    'generators/laboratory.py',
    'generators/membranes.py',
    'generators/meshes.py',
    'generators/organelles.py',
    'generators/palette.py',
    'generators/proteins.py',
    'generators/rooms.py',
    'generators/shading.py',
    'generators/shapes.py',
    'generators/textures.py',
    'generators/vectors.py',
    'generators/vrml.py',
  ),
  output: [
    'lab.wrz', 'leaf-cell.wrz', 'liver-cell.wrz', 'mitochondrion.wrz', 'thylakoid.wrz',
    'light-chain.wrl', 'respiratory-chain.wrl',
    'bench.wrl', 'exit.wrl', 'kit.wrl', 'mentor.wrl', 'tutor.wrl',
    'station-leaf.wrl', 'station-liver.wrl', 'station-mitochondrion.wrl', 'station-thylakoid.wrl',
    'bilayer.png', 'crowd.png', 'discs.png', 'fibres.png', 'heads.png',
    'sites.json',
  ],
  install: true,
  install_dir: virtual_cell_dir,
)

install_data('world.json', 'course.json', 'label.wrl', 'motion.wrl', 'parts.wrl', 'sample.wrl', 'scale-bar.wrl', 'tag.wrl',
  install_dir: virtual_cell_dir,
)
install_subdir('pictures', install_dir: virtual_cell_dir)
