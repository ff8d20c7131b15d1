// Fills the chart from the database, as the slider and the toggle beside it ask.
behaviour({
  placed: function () { this.call('fill'); },

  changed: function (name) {
    if (name === 'lightest' || name === 'only_essential') this.call('fill');
  },

  fill: function () {
    this.query('rows', 'amino-acids.sqlite',
      'SELECT name AS Name, carbons AS "Carbon atoms", codons AS Codons, mass AS "Mass (g/mol)"' +
      ' FROM amino_acids WHERE mass >= ? AND essential >= ? ORDER BY name',
      this.get('lightest'), this.get('only_essential'));
  }
});
