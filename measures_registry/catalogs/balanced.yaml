description: The default catalog with the papers' limits on coverage and balance, for groups that should be of one size.
include: [default]

checks:
  - {id: min-completeness, min: 1}
  - {id: max-completeness, min: 0.33}
  - {id: imbalance-ratio, min: 0.15}
  - {id: gini-balance, min: 0.4}
  - {id: shannon-balance, min: 0.5}
  - {id: simpson-balance, min: 0.3}

sources:
  min-completeness: fairquality's default. A group with no rows cannot be assessed at all.
  max-completeness: The high-risk band of Simonetta, Paoletti and others (2022).
  imbalance-ratio: &published A warning level published in research on this index. No standard sets it.
  gini-balance: *published
  shannon-balance: *published
  simpson-balance: *published
