-- The build makes amino-acids.sqlite from this. The mass is in g/mol, the codons are those of the
-- standard genetic code, and "essential" means in the human diet.
CREATE TABLE amino_acids (name TEXT, carbons INTEGER, codons INTEGER, mass REAL, essential INTEGER);
INSERT INTO amino_acids VALUES
  ('Alanine', 3, 4, 89.1, 0), ('Arginine', 6, 6, 174.2, 0), ('Asparagine', 4, 2, 132.1, 0),
  ('Aspartic acid', 4, 2, 133.1, 0), ('Cysteine', 3, 2, 121.2, 0), ('Glutamic acid', 5, 2, 147.1, 0),
  ('Glutamine', 5, 2, 146.1, 0), ('Glycine', 2, 4, 75.1, 0), ('Histidine', 6, 2, 155.2, 1),
  ('Isoleucine', 6, 3, 131.2, 1), ('Leucine', 6, 6, 131.2, 1), ('Lysine', 6, 2, 146.2, 1),
  ('Methionine', 5, 1, 149.2, 1), ('Phenylalanine', 9, 2, 165.2, 1), ('Proline', 5, 4, 115.1, 0),
  ('Serine', 3, 6, 105.1, 0), ('Threonine', 4, 4, 119.1, 1), ('Tryptophan', 11, 1, 204.2, 1),
  ('Tyrosine', 9, 2, 181.2, 0), ('Valine', 5, 4, 117.1, 1);
