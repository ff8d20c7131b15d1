<?xml version="1.0" encoding="UTF-8"?>
<!-- The shared database knows .wrl, but takes a compressed world for an archive. To win over *.gz, a
     type must both outweigh it and agree with the file's content, which model/vrml does not. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-vrml-compressed">
    <comment>Compressed VRML world</comment>
    <comment xml:lang="es">Mundo VRML comprimido</comment>
    <sub-class-of type="application/gzip"/>
    <glob pattern="*.wrz"/>
    <glob pattern="*.wrl.gz" weight="60"/>
  </mime-type>
</mime-info>
