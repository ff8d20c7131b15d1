// Walks to any place that it hears named, and goes back to the garden afterwards.
var PLACES = ['gate', 'pond', 'orchard', 'far-corner', 'hall'];

// Without capitals or accents, which few people type in a chat.
function plain(text) {
  return text.toLowerCase().replace(/[áéíóú]/g, function (vowel) { return 'aeiou'['áéíóú'.indexOf(vowel)]; });
}

behaviour({
  respond: function (speaker, text) {
    var nameOf = function (place) { return speaker.translate(place.name); };
    var isSaid = function (name) { return plain(text).indexOf(plain(name)) >= 0; };
    var place = speaker.isPlayer && PLACES.map(find).filter(function (candidate) {
      return isSaid(candidate.name) || isSaid(nameOf(candidate));
    })[0];

    if (!place) return false;

    var route = this.routeTo(place);

    if (!route) this.say('I know no open way there.');
    else if (route.length === 0) this.say('That is where I am.');
    else this.say(speaker.translate('Follow me: $route.').replace('$route', route.map(nameOf).join(speaker.translate(', then '))));
    if (route) this.walkTo(place);
    return true;
  },

  arrived: function () {
    this.emote('has arrived.');
    if (this.location !== find('garden')) this.after(20, 'walk_to', find('pond'));
  },

  blocked: function () {
    this.say('My way is closed.');
  }
});
