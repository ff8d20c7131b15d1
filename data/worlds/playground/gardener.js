// Walks to any place that it hears named, and goes back to the garden afterwards.
var PLACES = ['gate', 'pond', 'orchard', 'far-corner', 'hall'];

behaviour({
  respond: function (speaker, text) {
    var place = PLACES.map(find).filter(function (candidate) {
      return text.toLowerCase().indexOf(candidate.name.toLowerCase()) >= 0;
    })[0];

    if (!speaker.isPlayer || !place) return false;

    var route = this.routeTo(place);

    this.say(!route ? 'I know no open way there.'
      : route.length === 0 ? 'That is where I am.'
      : 'Follow me: ' + route.join(', then ') + '.');
    if (route) this.walkTo(place);
    return true;
  },

  arrived: function (place) {
    this.emote('has reached ' + place.name + '.');
    if (this.location !== find('garden')) this.after(20, 'walk_to', find('pond'));
  },

  blocked: function () {
    this.say('My way is closed.');
  }
});
