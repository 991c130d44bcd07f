data:
  columns:
    age: {min: 18, max: 90}
    income: {min: 0, max: 1000000}
    score: {min: 0, max: 1}
    plan: {values: [basic, plus, premium]}
    postcode: {pattern: 'P\d{5}'}
checks:
  - {measure: attribute_completeness, column: [race, sex, age, income], min: 1}
  - {measure: range_accuracy, min: 1}
  - {measure: syntactic_accuracy, min: 1}
