data: {label: label, prediction: prediction}
checks:
  - {measure: f1_parity, by: race, max: 0.1}
