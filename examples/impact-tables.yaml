# fairquality audit ll144-tables.csv -c examples/impact-tables.yaml
# Data: the worked examples of New York City's rule under Local Law 144, one row for each table and category.
title: Worked examples of impact ratios
checks:
  - {measure: complete_records, min: 1}
  - {measure: semantic_consistency, rule: selected_or_above_median BETWEEN 0 AND people, min: 1}
  - {measure: duplicate_records, columns: [table, category], max: 0}
