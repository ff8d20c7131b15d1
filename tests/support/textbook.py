"""The biology that a well-read student knows. It is typed apart from data/lessons, so that a slip
in either shows."""


def table(tests, rows, words={}):
    return {name: dict(zip(tests, (words.get(word, word) for word in results.split())))
            for name, results in rows.items()}


ORGANELLES = table(
    ["DNA synthesis", "Double membrane", "Protein synthesis", "ATP synthase", "ER reductase",
     "Acid phosphatase", "Histones", "Succinate dehydrogenase", "Chlorophyll", "Golgi marker",
     "Catalase"],
    {"Nucleus":         "+ + - - - - + - - - -",
     "Mitochondrion":   "+ + + + - - - + - - -",
     "Chloroplast":     "+ + + + - - - - + - -",
     "Rough ER":        "- - + - + - - - - - -",
     "Smooth ER":       "- - - - + - - - - - -",
     "Golgi apparatus": "- - - - - - - - - + -",
     "Lysosome":        "- - - - - + - - - - -",
     "Central vacuole": "- - - - - + - - - - -",
     "Peroxisome":      "- - - - - - - - - - +",
     "Free ribosome":   "- - + - - - - - - - -"},
    {"+": "positive", "-": "negative"})

RESPIRATION = table(
    ["Pyruvate", "Succinate", "Reduced Q", "TMPD", "TMPD + cytochrome c", "Pyruvate + uncoupler",
     "Pyruvate, no ADP", "Proton gradient", "ATP made"],
    {"Healthy":            "fast fast fast fast fast fast slow normal yes",
     "Complex I":          "none fast fast fast fast none none low no",
     "Complex II":         "fast none fast fast fast fast slow normal yes",
     "Ubiquinone missing": "none none fast fast fast none none low no",
     "Complex III":        "none none none fast fast none none low no",
     "Cytochrome c lost":  "none none none slow fast none none low no",
     "Complex IV":         "none none none none none none none low no",
     "ATP synthase":       "slow slow slow slow slow fast slow high no",
     "Leaky membrane":     "fast fast fast fast fast fast fast low no"})

LIGHT = table(
    ["Oxygen", "NADPH", "Proton gradient", "ATP made", "DPC", "Duroquinol", "Ascorbate + DCPIP",
     "Water to paraquat"],
    {"Healthy":             "made fast normal yes yes yes yes yes",
     "Water splitting":     "none none low no yes yes yes no",
     "Photosystem II exit": "none none low no no yes yes no",
     "Cytochrome b6f":      "none none low no no no yes no",
     "Photosystem I":       "none none low no no no no no",
     "Ferredoxin missing":  "none none low no no no no yes",
     "Electrons diverted":  "used none normal yes no no no yes",
     "ATP synthase":        "trickle slow high no yes yes yes yes",
     "Leaky membrane":      "made fast low no yes yes yes yes"},
    {"used": "used up"})


def without(rows, *names):
    return {name: row for name, row in rows.items() if name not in names}


# What a sample may be, by the name of the room that it is in.
SUSPECTS = {
    "Leaf cell": without(ORGANELLES, "Lysosome"),
    "Liver cell": without(ORGANELLES, "Chloroplast", "Central vacuole"),
    "Inside a mitochondrion": RESPIRATION,
    "Thylakoid membrane": LIGHT,
    "Laboratory": {"Algae": {"Microscope": "cells", "Blue lamp": "red glow"},
                   "Yeast": {"Microscope": "cells", "Blue lamp": "no glow"},
                   "Plain water": {"Microscope": "no cells", "Blue lamp": "no glow"}},
}

PATHS = {
    "Inside a mitochondrion": ["NADH", "Complex I", "Ubiquinone (Q)", "Complex III",
                               "Cytochrome c", "Complex IV", "Oxygen"],
    "Thylakoid membrane": ["Water", "Photosystem II", "Plastoquinone", "Cytochrome b6f",
                           "Plastocyanin", "Photosystem I", "Ferredoxin", "NADP⁺ reductase",
                           "NADPH"],
}

POISONS = {"Rotenone": "Complex I", "Malonate": "Complex II", "Antimycin A": "Complex III",
           "Cyanide": "Complex IV", "Oligomycin": "ATP synthase", "DNP": "Leaky membrane"}

OUTCOMES = {
    **{poison: [RESPIRATION[fault][test] for test in ("Pyruvate", "Succinate", "ATP made")]
       for poison, fault in POISONS.items()},
    "Lights out": ["hardly any"] * 3,
    "The red lamp": ["plenty"] * 3,
    "The blue lamp": ["plenty"] * 3,
    "The green lamp": ["some"] * 3,
    "The far-red lamp": ["hardly any", "hardly any", "some"],
    "The acid bath": ["no", "no", "yes"],
    "Heavy oxygen": ["heavy O₂", "ordinary O₂", "ordinary O₂"],
}

REPAIRS = {
    "Complex I": "New complex I", "Complex II": "New complex II", "Complex III": "New complex III",
    "Complex IV": "New complex IV", "Ubiquinone missing": "Fresh ubiquinone",
    "Cytochrome c lost": "Fresh cytochrome c", "ATP synthase": "New ATP synthase",
    "Leaky membrane": "Membrane patch", "Water splitting": "New water splitter",
    "Photosystem II exit": "New photosystem II", "Cytochrome b6f": "New cytochrome b6f",
    "Photosystem I": "New photosystem I", "Ferredoxin missing": "Fresh ferredoxin",
    "Electrons diverted": "Wash out the paraquat",
}
