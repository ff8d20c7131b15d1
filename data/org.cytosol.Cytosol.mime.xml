<?xml version="1.0" encoding="UTF-8"?>
<!-- The shared database knows .wrl, but takes a compressed world for an archive. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/vrml">
    <glob pattern="*.wrz"/>
    <glob pattern="*.wrl.gz"/>
  </mime-type>
</mime-info>
