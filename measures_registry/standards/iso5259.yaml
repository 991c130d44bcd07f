# The entries that apply to tables, in the form of iso25024.yaml. All are our reading of public secondary sources.
standard: ISO/IEC 5259-2
characteristics:
  completeness:
    - id: Com-ML-1
      name: value_completeness
      title: Value completeness
      a: filled cells
      b: cells
      source: table
      computed_by: record_completeness
    - id: Com-ML-2
      name: value_occurrence
      title: Value occurrence completeness
      a: observed occurrences of a value
      b: expected occurrences
      source: table and rules
    - id: Com-ML-3
      name: feature_completeness
      title: Feature completeness
      a: a column's filled cells
      b: records
      source: table
      computed_by: attribute_completeness
    - id: Com-ML-4
      name: complete_records
      title: Complete records
      a: records with no gap
      b: records
      source: table
    - id: Com-ML-5
      name: label_completeness
      title: Label completeness
      a: labelled samples
      b: samples
      source: table
  consistency:
    - id: Con-ML-1
      name: duplicate_records
      title: Data record consistency
      a: duplicate records
      b: records
      source: table
      better: lower
    - id: Con-ML-2
      name: label_consistency
      title: Data label consistency
      a: records whose twins agree on the label
      b: records with equal features
      source: table
    - id: Con-ML-3
      name: ml_format_consistency
      title: Data format consistency
      a: items with a consistent format
      b: items checked
      source: table and rules
      computed_by: format_consistency
    - id: Con-ML-4
      name: ml_semantic_consistency
      title: Semantic consistency
      a: items obeying the rules
      b: items with rules
      source: table and rules
      computed_by: semantic_consistency
  currentness:
    - id: Cur-ML-1
      name: feature_currentness
      title: Feature currentness
      a: items within the allowed age
      b: items
      source: table and rules
    - id: Cur-ML-2
      name: record_currentness
      title: Record currentness
      a: records within the allowed age
      b: records
      source: table and rules
  timeliness:
    - id: Tml-ML-1
      name: item_timeliness
      title: Timeliness of data items
      a: items available within the allowed delay
      b: items
      source: table and rules
      computed_by: update_timeliness
  balance:
    - id: Bal-ML-7
      name: label_proportion_balance
      title: Label proportion balance
      source: table
      x: "labelled positive / all, by category"
      better: lower
      computed_by: label_parity
    - id: Bal-ML-8
      name: label_distribution_balance
      title: Label distribution balance
      source: table
      x: "Jensen-Shannon divergence of the labels from uniform, base 2"
      better: lower
  diversity:
    - id: Div-ML-1
      name: label_richness
      title: Label richness
      a: distinct labels
      b: items
      source: table
      better: null
    - id: Div-ML-2
      name: label_abundance
      title: Relative label abundance
      a: items with the label
      b: items
      source: table
      better: null
    - id: Div-ML-3
      name: small_categories
      title: Category size diversity
      a: categories below a size
      b: categories
      source: table
      better: lower
  effectiveness:
    - id: Eft-ML-1
      name: feature_effectiveness
      title: Feature effectiveness
      a: samples with an acceptable feature
      b: samples
      source: table and rules
    - id: Eft-ML-2
      name: category_size_effectiveness
      title: Category size effectiveness
      a: categories below a size
      b: categories
      source: table
      better: lower
      computed_by: small_categories
    - id: Eft-ML-3
      name: label_effectiveness
      title: Label effectiveness
      a: samples with an acceptable label
      b: samples
      source: table and rules
  identifiability:
    - id: Idn-ML-1
      name: identifiability
      title: Identifiability ratio
      a: records that given columns single out
      b: records
      source: table
      better: lower
  representativeness:
    - id: Rep-ML-1
      name: representativeness_ratio
      title: Representativeness ratio
      a: the population's values that occur
      b: its relevant values
      source: table and rules
  similarity:
    - id: Sim-ML-1
      name: sample_similarity
      title: Sample similarity
      a: clusters
      b: samples
      source: table
      x: 1 − A / B
      better: null
    - id: Sim-ML-2
      name: sample_tightness
      title: Samples tightness
      source: table
      x: largest − smallest eigenvalue
      better: null
      change: "Eigenvalues are divided by the number of rows, so that the size of the sample does not set the value."
    - id: Sim-ML-3
      name: sample_independency
      title: Samples independency
      a: principal components for 95% of the variance
      b: dimensions
      source: table
      better: null
  auditability:
    - id: Aud-ML-1
      name: audited_records
      title: Audited records
      a: records that were audited
      b: records
      source: declared
    - id: Aud-ML-2
      name: auditable_records
      title: Auditable records
      a: records that can be audited
      b: records
      source: declared
  relevance:
    - id: Rel-ML-1
      name: feature_relevance
      title: Feature relevance
      a: features relevant to the task
      b: features
      source: declared
    - id: Rel-ML-2
      name: record_relevance
      title: Record relevance
      a: records relevant to the task
      b: records
      source: declared
