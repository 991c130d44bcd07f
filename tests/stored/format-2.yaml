title: Stored audit of the synthetic hiring table, with the keys that 0.3.0 added
report: {organisation: Finance}
data:
  sensitive: [gender]
  label: qualified
  prediction: score >= 0.5
  unit: cohort
  derive: {cohort: age * 100 + FLOOR(experience)}
checks:
  - {id: odds, measure: equalized_odds, max: 0.1}
  - {id: f1, measure: f1_parity, max: 0.1, title: Equal F1, owner: The data team, severity: warn}
  - {id: median, measure: median_parity, outcome: experience, within: region, synthesis: ratio}
  - {id: offer, measure: impact_ratio, where: score >= 0.3, prediction: score >= 0.6, min: 0.8}
  - {id: full, measure: max_completeness}
