description: Is a decision right about as often in each group? It needs a label and a prediction.
include: [overview, declarations]

checks:
  - {id: sufficiency-ppv, max: 0.1}
  - {id: sufficiency-npv, max: 0.1}

sources:
  sufficiency-ppv: &ten-points fairquality's default of 10 percentage points. No law or standard sets it.
  sufficiency-npv: *ten-points
