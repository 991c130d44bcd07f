description: Every fairness, coverage and quality measure of the default catalog, with no limit on fairness.

# With `cover`, a group under that share of the rows, or an intersection, can fail but need not be shown to pass.
checks:
  - {id: impact-ratio, measure: impact_ratio, cover: 0.02}
  - {id: independence, measure: independence, cover: 0.02}
  - {id: treatment-clusters, measure: independence, synthesis: kmeans}
  - {id: separation-tpr, measure: separation_tpr, cover: 0.02}
  - {id: separation-fpr, measure: separation_fpr, cover: 0.02}
  - {id: sufficiency-ppv, measure: sufficiency_ppv, cover: 0.02}
  - {id: sufficiency-npv, measure: sufficiency_npv, cover: 0.02}
  - {id: accuracy-equality, measure: accuracy_equality, cover: 0.02}
  - {id: equalized-odds, measure: equalized_odds, cover: 0.02}
  - {id: label-parity, measure: label_parity, cover: 0.02}
  - {id: scoring-rate, measure: scoring_rate, ties: evenly, cover: 0.02}
  - {id: error-ratio, measure: error_parity, synthesis: ratio, cover: 0.02}
  - {id: error-bias, measure: error_parity, error: signed, cover: 0.02}
  - {id: worst-subgroup, measure: worst_subgroup}
  - {id: auc, measure: auc_parity}
  - {id: calibration, measure: calibration_parity}
  - {id: thresholds, measure: threshold_sweep, min_rows: 30}

  - {id: min-completeness, measure: min_completeness, min: 1, limit_only_for: single_columns}
  - {id: max-completeness, measure: max_completeness}
  - {id: uncovered, measure: uncovered_patterns, min_rows: 30, depth: 3}
  - {id: frame-gini, measure: frame_gini, scaled: true}
  - {id: imbalance-ratio, measure: imbalance_ratio}
  - {id: gini-balance, measure: gini_balance}
  - {id: shannon-balance, measure: shannon_balance}
  - {id: simpson-balance, measure: simpson_balance}

  - {id: completeness, measure: attribute_completeness, min: 0.95, limit_only_for: used_columns}
  - {id: completeness-by-group, measure: complete_records, by: "*"}
  - {id: duplicates, measure: duplicate_records}

sources:
  min-completeness: fairquality's default. A declared group with no rows cannot be assessed at all.
  completeness: fairquality's default, for the columns that the audit uses. ISO/IEC 25024 sets no limits.
