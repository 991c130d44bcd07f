title: Stored audit of the synthetic hiring table
data:
  where: age >= 20
  sensitive: [gender]
  label: qualified
  prediction: score >= 0.5
  favourable: positive
  score: score
  missing: ["?"]
  columns:
    age: {type: integer, min: 18, bins: [30, 55]}
checks:
  - {id: parity, measure: independence, by: gender, synthesis: range, max: 0.1}
  - {id: odds, measure: equalized_odds, by: age}
  - {id: calibration, measure: calibration_parity}
  - {id: proxies, measure: uncovered_patterns, by: [gender, age]}
  - {id: filled, measure: Com-I-2, column: experience, min: 0.99}
  - {id: backup, measure: Rec-D-2}
sources: {parity: Our policy.}
evidence:
  Rec-D-2: {a: 9, b: 10, by: Operations, date: 2026-01-01, source: the backup log}
requirements:
  - {id: "1", clause: Section 1, title: Fair, checks: [parity], show: groups, declarations: {owner: "Who owns it?"}}
  - {id: "2", title: Reviewed, dates: {review: "When?"}}
declarations:
  owner: {text: Finance, by: The data team, date: 2026-01-02}
report: {organisation: Example, evaluators: [The data team], signatures: [Approved by]}
