title: Stored audit of the synthetic hiring table, with each kind of detail that format 1 had
report: {organisation: Finance}
data: {sensitive: [gender], label: qualified, prediction: score >= 0.5, score: score}
checks:
  - {id: odds, measure: equalized_odds, max: 0.1}
  - {id: open, measure: sufficiency_ppv, max: 0.1, min_rows: 20}
  - {id: clusters, measure: independence, by: region, synthesis: kmeans}
  - {id: auc, measure: auc_parity, max: 0.1}
  - {id: mean, measure: mean_parity, outcome: experience}
  - {id: search, measure: worst_subgroup, by: [gender, region]}
  - {id: holes, measure: uncovered_patterns, by: [gender, region]}
  - {id: full, measure: max_completeness, by: [gender, region]}
