# IDs, names and terms come from public secondary sources, not from the standard's text. `basis` says whether a function
# agrees with a public summary or another implementation (corroborated), or is our reading (interpreted).
# Unless its source is `declared`, an entry is computed by the measure of its `name`, or by `computed_by`.
standard: ISO/IEC 25024
characteristics:
  accuracy:
    - id: Acc-I-1
      name: syntactic_accuracy
      title: Syntactic data accuracy
      a: values in the valid domain
      b: values checked
      source: table and rules
      basis: corroborated
    - id: Acc-I-2
      name: semantic_accuracy
      title: Semantic data accuracy
      a: values true to reality
      b: values checked
      source: table and rules
      basis: interpreted
    - id: Acc-I-3
      name: accuracy_assurance
      title: Data accuracy assurance
      a: items whose accuracy was measured
      b: items needing that measurement
      source: metadata
      basis: interpreted
      change: A column counts as measured when it has a declaration to measure it by.
    - id: Acc-I-4
      name: outliers
      title: Risk of data set inaccuracy
      a: outliers
      b: values considered
      better: lower
      source: table
      basis: corroborated
    - id: Acc-I-5
      name: data_model_accuracy
      title: Data model accuracy
      a: model elements that describe the system correctly
      b: model elements required
      source: declared
      basis: interpreted
    - id: Acc-I-6
      name: metadata_accuracy
      title: Metadata accuracy
      a: metadata giving the required information
      b: metadata specified
      source: declared
      basis: interpreted
    - id: Acc-I-7
      name: range_accuracy
      title: Data accuracy range
      a: values inside the interval
      b: values with an interval defined
      source: table and rules
      basis: corroborated
  completeness:
    - id: Com-I-1
      name: record_completeness
      title: Record completeness
      a: non-null items in the record
      b: items in the record
      source: table
      basis: corroborated
      change: "The mean over all records is reported, since a report holds no row."
    - id: Com-I-2
      name: attribute_completeness
      title: Attribute completeness
      a: non-null values
      b: records
      source: table
      basis: corroborated
    - id: Com-I-3
      name: file_completeness
      title: Data file completeness
      a: records present
      b: records expected
      source: table and rules
      basis: interpreted
    - id: Com-I-4
      name: values_completeness
      title: Data values completeness
      a: expected values of an item that occur
      b: values expected
      source: table and rules
      basis: interpreted
    - id: Com-I-5
      name: empty_records
      title: Empty records in a data file
      x: 1 − A / B
      a: wholly empty records
      b: records
      source: table
      basis: corroborated
    - id: Com-I-6
      name: model_completeness
      title: Conceptual data model completeness
      a: entities in the model
      b: entities in the contextual schema
      source: metadata
      basis: interpreted
    - id: Com-I-7
      name: model_attributes_completeness
      title: Conceptual data model attributes completeness
      a: attributes in the model
      b: attributes in the contextual schema
      source: metadata
      basis: interpreted
    - id: Com-I-8
      name: metadata_completeness
      title: Metadata completeness
      a: attributes with full metadata
      b: attributes expected to have it
      source: metadata
      basis: interpreted
  consistency:
    - id: Con-I-1
      name: referential_integrity
      title: Referential integrity
      x: 1 − A / B
      a: broken references
      b: references
      source: table and rules
      basis: corroborated
    - id: Con-I-2
      name: format_consistency
      title: Data format consistency
      a: items with a consistent format
      b: items checked
      source: table and rules
      basis: corroborated
    - id: Con-I-3
      name: duplicate_values
      title: Risk of data inconsistency
      a: duplicated values
      b: values considered
      better: lower
      source: table
      basis: corroborated
    - id: Con-I-4
      name: architecture_consistency
      title: Architecture consistency
      a: elements matching the reference architecture
      b: elements
      source: declared
      basis: interpreted
    - id: Con-I-5
      name: consistency_coverage
      title: Data values consistency coverage
      a: items whose consistency was measured
      b: items needing that measurement
      source: metadata
      basis: interpreted
      change: A column counts as measured when it has a declaration to measure it by.
    - id: Con-I-6
      name: semantic_consistency
      title: Semantic consistency
      a: items obeying the rules
      b: items with rules
      source: table and rules
      basis: corroborated
  credibility:
    - id: Cre-I-1
      name: values_credibility
      title: Values credibility
      a: values validated by a stated process
      b: values to validate
      source: declared
      basis: interpreted
    - id: Cre-I-2
      name: source_credibility
      title: Source credibility
      a: values from a qualified source
      b: values checked
      source: table and rules
      basis: interpreted
    - id: Cre-I-3
      name: data_dictionary_credibility
      title: Data dictionary credibility
      a: validated dictionary entries
      b: entries
      source: declared
      basis: interpreted
    - id: Cre-I-4
      name: data_model_credibility
      title: Data model credibility
      a: validated model elements
      b: elements
      source: declared
      basis: interpreted
  currentness:
    - id: Cur-I-1
      name: update_frequency
      title: Update frequency
      a: updates at the required frequency
      b: updates with a requirement
      source: table and rules
      basis: corroborated
      change: "A table does not say which updates were due, so each period of the required length counts as one."
    - id: Cur-I-2
      name: update_timeliness
      title: Timeliness of update
      a: items updated in time
      b: items needing an update
      source: table and rules
      basis: corroborated
    - id: Cur-I-3
      name: update_requisition
      title: Update item requisition
      a: items with a stated update request
      b: items needing one
      source: metadata
      basis: interpreted
  accessibility:
    - id: Acs-I-1
      name: user_accessibility
      title: User accessibility
      a: items the intended users can access
      b: items relevant to them
      source: declared
      basis: interpreted
    - id: Acs-D-1
      name: device_accessibility
      title: Device accessibility
      a: items reachable through an assistive device
      b: items that should be
      source: declared
      basis: interpreted
    - id: Acs-D-2
      name: data_format_accessibility
      title: Data format accessibility
      x: 1 − A / B
      a: items blocked by their format
      b: items checked
      source: declared
      basis: interpreted
  compliance:
    - id: Cmp-I-1
      name: regulatory_compliance
      title: Regulatory compliance of value and/or format
      a: items meeting a standard or regulation
      b: items subject to it
      source: table and rules
      basis: interpreted
    - id: Cmp-D-1
      name: regulatory_compliance_due_to_technology
      title: Regulatory compliance due to technology
      a: items compliant as far as technology decides
      b: items subject to the rule
      source: declared
      basis: interpreted
  confidentiality:
    - id: Cnf-I-1
      name: encryption_usage
      title: Encryption usage
      a: encrypted values
      b: values that must be encrypted
      source: declared
      basis: corroborated
    - id: Cnf-D-1
      name: non_vulnerability
      title: Non vulnerability
      x: 1 − A / B
      a: successful unauthorised accesses
      b: attempts
      source: declared
      basis: interpreted
  efficiency:
    - id: Eff-I-1
      name: efficient_data_item_format
      title: Efficient data item format
      a: items in a format judged efficient
      b: items checked
      source: declared
      basis: interpreted
    - id: Eff-I-2
      name: usable_efficiency
      title: Usable efficiency
      a: values users find easy to use
      b: values assessed
      source: declared
      basis: interpreted
    - id: Eff-D-1
      name: data_format_efficiency
      title: Data format efficiency
      x: 1 − A / B
      a: space wasted by the format
      b: space used
      source: declared
      basis: interpreted
    - id: Eff-D-2
      name: data_processing_efficiency
      title: Data processing efficiency
      x: 1 − A / B
      a: time lost to the format
      b: processing time
      source: declared
      basis: interpreted
    - id: Eff-D-3
      name: risk_of_wasted_space
      title: Risk of wasted space
      x: A − B
      a: space used
      b: benchmark space
      better: lower
      source: declared
      basis: interpreted
    - id: Eff-D-4
      name: duplicate_space
      title: Space occupied by records duplication
      a: space of duplicate records
      b: space of the records
      better: lower
      source: table
      basis: interpreted
      change: "Space is counted in characters, so that it does not depend on the file format."
    - id: Eff-D-5
      name: time_delay_of_data_update
      title: Time delay of data update
      x: A − B
      a: change time in one system
      b: change time in the other
      better: lower
      source: declared
      basis: interpreted
  precision:
    - id: Pre-I-1
      name: value_precision
      title: Precision of data values
      a: values with the required precision
      b: values with a requirement
      source: table and rules
      basis: interpreted
    - id: Pre-D-1
      name: format_precision
      title: Precision of data format
      a: items whose format holds that precision
      b: items with a requirement
      source: metadata
      basis: interpreted
  traceability:
    - id: Tra-I-1
      name: traceability_of_data_values
      title: Traceability of data values
      a: values with an access trace
      b: values that should have one
      source: declared
      basis: interpreted
    - id: Tra-D-1
      name: users_access_traceability
      title: Users access traceability
      a: items whose access the system logs
      b: items that should be logged
      source: declared
      basis: interpreted
    - id: Tra-D-2
      name: data_values_traceability
      title: Data values traceability
      a: items whose value history is kept
      b: items that should have it
      source: declared
      basis: interpreted
  understandability:
    - id: Und-I-1
      name: symbols_understandability
      title: Symbols understandability
      a: values written in known symbols
      b: values checked
      source: table and rules
      basis: interpreted
    - id: Und-I-2
      name: semantic_understandability
      title: Semantic understandability
      a: dictionary terms from a common vocabulary
      b: terms
      source: metadata
      basis: interpreted
    - id: Und-I-3
      name: master_data_understandability
      title: Master data understandability
      a: master-data items with metadata
      b: master-data items
      source: metadata
      basis: interpreted
    - id: Und-I-4
      name: data_values_understandability
      title: Data values understandability
      a: values users understand
      b: values assessed
      source: declared
      basis: interpreted
    - id: Und-D-1
      name: data_model_understandability
      title: Data model understandability
      a: model elements judged understandable
      b: elements
      source: declared
      basis: interpreted
    - id: Und-D-2
      name: data_representation_understandability
      title: Data representation understandability
      a: items shown understandably
      b: items shown
      source: declared
      basis: interpreted
    - id: Und-D-3
      name: linked_master_data
      title: Linked master data understandability
      a: master-data items linked to metadata
      b: master-data items
      source: metadata
      basis: interpreted
  availability:
    - id: Ava-D-1
      name: data_availability_ratio
      title: Data availability ratio
      a: items available when needed
      b: items requested
      source: declared
      basis: interpreted
    - id: Ava-D-2
      name: probability_of_data_available
      title: Probability of data available
      a: successful requests
      b: requests in the period
      source: declared
      basis: interpreted
    - id: Ava-D-3
      name: architecture_elements_availability
      title: Architecture elements availability
      a: elements available
      b: elements
      source: declared
      basis: interpreted
  portability:
    - id: Por-D-1
      name: data_portability_ratio
      title: Data portability ratio
      a: items keeping their quality after a move
      b: items moved
      source: declared
      basis: interpreted
    - id: Por-D-2
      name: prospective_data_portability
      title: Prospective data portability
      a: items that could be moved
      b: items that must be portable
      source: declared
      basis: interpreted
    - id: Por-D-3
      name: architecture_elements_portability
      title: Architecture elements portability
      a: portable elements
      b: elements
      source: declared
      basis: interpreted
  recoverability:
    - id: Rec-D-1
      name: data_recoverability_ratio
      title: Data recoverability ratio
      a: items recovered correctly
      b: items to recover
      source: declared
      basis: interpreted
    - id: Rec-D-2
      name: periodical_backup
      title: Periodical backup
      a: items backed up as scheduled
      b: items needing backup
      source: declared
      basis: interpreted
    - id: Rec-D-3
      name: architecture_recoverability
      title: Architecture recoverability
      a: recoverable elements
      b: elements
      source: declared
      basis: interpreted
