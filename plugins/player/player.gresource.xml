<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/cytosol/player">
    <file>avatar.wrl</file>
  </gresource>
</gresources>
