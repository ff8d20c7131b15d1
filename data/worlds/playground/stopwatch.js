// Reads the clock, and sets it back to nothing.
behaviour({
  verbs: {
    activate: function () {
      var clock = find('clock');

      this.say(clock.time.toFixed(1) + ' s');
      clock.call('set_time', 0);
    }
  }
});
