description: Is anyone treated worse? It judges equal outcomes and equal errors, and shows the other measures.
include: [overview, declarations]

checks:
  - {id: impact-ratio, min: 0.8}
  - {id: scoring-rate, min: 0.8, limit_only_for: score_alone}
  - {id: equalized-odds, max: 0.1}
  - {id: error-ratio, min: 0.8}

sources:
  impact-ratio: &four-fifths The four-fifths rule (29 CFR 1607.4(D)), a screening heuristic and not a legal test.
  scoring-rate: *four-fifths
  equalized-odds: fairquality's default of 10 percentage points. No law or standard sets it.
  error-ratio: fairquality's default, after the four-fifths rule. No law or standard sets it.
