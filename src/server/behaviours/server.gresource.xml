<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/cytosol/server">
    <file>behaviour-prelude.js</file>
  </gresource>
</gresources>
