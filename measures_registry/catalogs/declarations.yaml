description: Holds each table to its declarations. These checks run with every catalog, wherever something is declared.

checks:
  - {id: required, measure: required_values, min: 1}
  - {id: valid, measure: syntactic_accuracy, min: 1}
  - {id: in-range, measure: range_accuracy, min: 1}
  - {id: formats, measure: format_consistency, declared_only: true, min: 1}
  - {id: precision, measure: value_precision, min: 1}
  - {id: current, measure: feature_currentness, min: 1}
  - {id: unique, measure: duplicate_values, max: 0}
  - {id: keys, measure: duplicate_keys, max: 0}
  - {id: references, measure: referential_integrity, min: 1}
  - {id: impossible, measure: impossible_combinations, max: 0}
  - {id: population, measure: representativeness, max: 0.1}

sources:
  required: &declared The declarations, which allow no exception.
  valid: *declared
  in-range: *declared
  formats: *declared
  precision: *declared
  current: *declared
  unique: *declared
  keys: *declared
  references: *declared
  impossible: *declared
  population: fairquality's default of 10 percentage points. No law or standard sets it.
