// Opens and closes the portal to the annex.
behaviour({
  verbs: {
    activate: function () {
      var portal = find('annex-portal');

      portal.set('open', !portal.get('open'));
      if (portal.get('open')) this.emote('opens the portal to the annex.');
      else this.emote('closes the portal to the annex.');
    }
  }
});
