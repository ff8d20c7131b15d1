<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/cytosol/portal">
    <file>portal.wrl</file>
  </gresource>
</gresources>
