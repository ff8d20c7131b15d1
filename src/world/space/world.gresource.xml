<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/cytosol/world">
    <file alias="avatars.wrl">../travel/avatars.wrl</file>
    <file>broken.wrl</file>
    <file>loading.wrl</file>
  </gresource>
</gresources>
