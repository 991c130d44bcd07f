description: Are both kinds of error about as common in each group? It needs a label and a prediction.
include: [overview, declarations]

checks:
  - {id: equalized-odds, max: 0.1}

sources:
  equalized-odds: fairquality's default of 10 percentage points. No law or standard sets it.
