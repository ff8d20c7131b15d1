<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/cytosol/web">
    <file alias="icon.svg">org.cytosol.Cytosol.svg</file>
    <file>index.html</file>
    <file>style.css</file>
    <file>books.js</file>
    <file>chat.js</file>
    <file>dom.js</file>
    <file>drafts.js</file>
    <file>form.js</file>
    <file>game.js</file>
    <file>goals.js</file>
    <file>link.js</file>
    <file>main.js</file>
    <file>nearby.js</file>
    <file>notices.js</file>
    <file>plot.js</file>
    <file>questions.js</file>
    <file>scene.js</file>
    <file>sign-in.js</file>
    <file>tabs.js</file>
    <file>view.js</file>
    <file>windows.js</file>
    <file>wire.js</file>
    <file>words.js</file>
  </gresource>
</gresources>
