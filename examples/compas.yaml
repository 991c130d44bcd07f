# fairquality audit compas.csv -c examples/compas.yaml -o report.html
# Data: ProPublica, 2016.
title: COMPAS audit
include: [default]
data:
  where: days_b_screening_arrest between -30 and 30
  sensitive: [race, sex]
  label: two_year_recid
  prediction: decile_score >= 5
  favourable: negative
  score: decile_score
  columns:
    sex: {values: [Female, Male], required: true}
    age: {type: integer, min: 18, max: 100, bins: [25, 46]}
checks:
  - {id: by-age, measure: impact_ratio, by: age, min: 0.8}
  - {id: by-charge, measure: impact_ratio, by: race, within: c_charge_degree, min: 0.8}
  - {id: paper-mean, measure: independence, by: race, synthesis: mean}
  - {id: priors, measure: semantic_consistency, rule: "priors_count >= 0", min: 1}
