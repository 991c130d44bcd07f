data: {label: label, prediction: prediction}
checks:
  - {measure: independence, by: race, max: 0.1}
  - {measure: separation_tpr, by: race, max: 0.1}
  - {measure: separation_fpr, by: race, max: 0.1}
  - {measure: sufficiency_ppv, by: race, max: 0.1}
  - {measure: sufficiency_npv, by: race, max: 0.1}
  - {measure: accuracy_equality, by: race, max: 0.1}
  - {measure: independence, by: sex, max: 0.1}
  - {measure: separation_tpr, by: sex, max: 0.1}
  - {measure: separation_fpr, by: sex, max: 0.1}
  - {measure: sufficiency_ppv, by: sex, max: 0.1}
  - {measure: sufficiency_npv, by: sex, max: 0.1}
  - {measure: accuracy_equality, by: sex, max: 0.1}
  - {measure: independence, by: age_band, max: 0.1}
  - {measure: separation_tpr, by: age_band, max: 0.1}
  - {measure: separation_fpr, by: age_band, max: 0.1}
  - {measure: sufficiency_ppv, by: age_band, max: 0.1}
  - {measure: sufficiency_npv, by: age_band, max: 0.1}
  - {measure: accuracy_equality, by: age_band, max: 0.1}
