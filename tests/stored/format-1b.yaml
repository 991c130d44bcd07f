title: Stored audit of the synthetic hiring table, with the keys that 0.2.0 added
data:
  where: experience >= 1
  sensitive: [gender, region]
  label: qualified
  prediction: score >= 0.5
  read: {first_year: 1930}
  columns:
    age: {type: integer, min: 18, decimal: "."}
checks:
  - {id: ratio, measure: impact_ratio, min: 0.5, cover: 0.02}
requirements:
  - {id: "1", title: Fair, checks: [ratio], declarations: {owner: "Who owns it?"}}
declarations:
  owner: {text: Finance, by: The data team, date: 2026-01-02}
