// Opens and closes the portal to the annex.
behaviour({
  verbs: {
    activate: function () {
      var portal = find('annex-portal');

      portal.set('open', !portal.get('open'));
      this.emote(portal.get('open') ? 'opens the portal to the annex.' : 'closes the portal to the annex.');
    }
  }
});
