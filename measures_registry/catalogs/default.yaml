description: Fairness, coverage and quality, from the sensitive columns and whichever outcomes are given.

checks:
  - {id: impact-ratio, measure: impact_ratio, min: 0.8}
  - {id: independence, measure: independence, max: 0.1}
  - {id: treatment-clusters, measure: independence, synthesis: kmeans}
  - {id: separation-tpr, measure: separation_tpr, max: 0.1}
  - {id: separation-fpr, measure: separation_fpr, max: 0.1}
  - {id: sufficiency-ppv, measure: sufficiency_ppv, max: 0.1}
  - {id: sufficiency-npv, measure: sufficiency_npv, max: 0.1}
  - {id: accuracy-equality, measure: accuracy_equality, max: 0.1}
  - {id: equalized-odds, measure: equalized_odds, max: 0.1}
  - {id: label-parity, measure: label_parity}
  - {id: worst-subgroup, measure: worst_subgroup}
  - {id: auc, measure: auc_parity}
  - {id: calibration, measure: calibration_parity}
  - {id: thresholds, measure: threshold_sweep, min_rows: 30}

  - {id: min-completeness, measure: min_completeness, min: 1}
  - {id: max-completeness, measure: max_completeness, min: 0.33}
  - {id: uncovered, measure: uncovered_patterns, min_rows: 30, depth: 3}
  - {id: frame-gini, measure: frame_gini, scaled: true}
  - {id: imbalance-ratio, measure: imbalance_ratio, min: 0.15}
  - {id: gini-balance, measure: gini_balance, min: 0.4}
  - {id: shannon-balance, measure: shannon_balance, min: 0.5}
  - {id: simpson-balance, measure: simpson_balance, min: 0.3}

  - {id: completeness, measure: attribute_completeness, min: 0.95}
  - {id: completeness-by-group, measure: complete_records, by: "*"}
  - {id: duplicates, measure: duplicate_records}

  # These hold the table to its column declarations.
  - {id: required, measure: required_values, min: 1}
  - {id: valid, measure: syntactic_accuracy, min: 1}
  - {id: in-range, measure: range_accuracy, min: 1}
  - {id: formats, measure: format_consistency, min: 1}
  - {id: precision, measure: value_precision, min: 1}
  - {id: current, measure: feature_currentness, min: 1}
  - {id: unique, measure: duplicate_values, max: 0}
  - {id: keys, measure: duplicate_keys, max: 0}
  - {id: references, measure: referential_integrity, min: 1}
  - {id: population, measure: representativeness, max: 0.1}

sources:
  impact-ratio: The four-fifths rule (29 CFR 1607.4(D)), a screening heuristic and not a legal test.
  independence: &ten-points fairquality's default of 10 percentage points. No law or standard sets it.
  separation-tpr: *ten-points
  separation-fpr: *ten-points
  sufficiency-ppv: *ten-points
  sufficiency-npv: *ten-points
  accuracy-equality: *ten-points
  equalized-odds: *ten-points
  min-completeness: fairquality's default. A group with no rows cannot be assessed at all.
  max-completeness: The high-risk band of Simonetta, Paoletti and others (2022).
  imbalance-ratio: &published A warning level published in research on this index. No standard sets it.
  gini-balance: *published
  shannon-balance: *published
  simpson-balance: *published
  completeness: fairquality's default. ISO/IEC 25024 sets no limits.
  required: &declared The column declarations, which allow no exception.
  valid: *declared
  in-range: *declared
  precision: *declared
  current: *declared
  unique: *declared
  keys: *declared
  references: *declared
  formats: fairquality's default. A column should have one format.
  population: *ten-points
