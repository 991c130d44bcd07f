description: Are both kinds of error about as common in each group? It needs a label and a prediction, or a regression.
include: [overview, declarations]

checks:
  - {id: equalized-odds, max: 0.1}
  - {id: error-ratio, min: 0.8}

sources:
  equalized-odds: fairquality's default of 10 percentage points. No law or standard sets it.
  error-ratio: fairquality's default, after the four-fifths rule. No law or standard sets it.
