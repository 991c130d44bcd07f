description: Does each group get the favourable outcome about as often? With only a score, it compares scoring rates.
include: [overview, declarations]

checks:
  - {id: impact-ratio, min: 0.8}
  - {id: scoring-rate, min: 0.8, limit_only_for: score_alone}

sources:
  impact-ratio: &four-fifths The four-fifths rule (29 CFR 1607.4(D)), a screening heuristic and not a legal test.
  scoring-rate: *four-fifths
