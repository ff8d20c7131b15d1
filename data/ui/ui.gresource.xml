<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/cytosol/Cytosol">
    <file>answer-row.ui</file>
    <file>avatar-dialog.ui</file>
    <file>bag-panel.ui</file>
    <file>build-pane.ui</file>
    <file>board-page.ui</file>
    <file>chat-panel.ui</file>
    <file>class-page.ui</file>
    <file>directive-window.ui</file>
    <file>form-pane.ui</file>
    <file>goal-bar.ui</file>
    <file>high-contrast.css</file>
    <file>host-page.ui</file>
    <file>join-form.ui</file>
    <file>lab-book.ui</file>
    <file>marks-page.ui</file>
    <file>projector.ui</file>
    <file>roster-page.ui</file>
    <file>score-sheet.ui</file>
    <file>shelf.ui</file>
    <file>sidebar.ui</file>
    <file>student-card.ui</file>
    <file>style.css</file>
    <file>travel-bar.ui</file>
    <file>window.ui</file>
    <file>world-page.ui</file>
    <file>world-tools.ui</file>
    <file alias="icons/scalable/apps/org.cytosol.Cytosol.svg">org.cytosol.Cytosol.svg</file>
    <file alias="icons/scalable/actions/cytosol-thing-symbolic.svg">cytosol-thing-symbolic.svg</file>
    <file alias="icons/scalable/actions/cytosol-hand-symbolic.svg">cytosol-hand-symbolic.svg</file>
  </gresource>
</gresources>
