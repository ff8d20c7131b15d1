<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/cytosol/player">
    <file>name-tag.wrl</file>
  </gresource>
</gresources>
