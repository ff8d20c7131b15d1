// Reads the clock, and sets it back to nothing.
behaviour({
  verbs: {
    activate: function () {
      var clock = find('clock');

      this.say('The clock had run for ' + clock.time.toFixed(1) + ' seconds.');
      clock.call('set_time', 0);
    }
  }
});
