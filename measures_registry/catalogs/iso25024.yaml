title: Data quality evaluation in the style of ISO/IEC 25024
description: All 63 measures of ISO/IEC 25024, as far as the table, the declarations and the evidence allow.

# A check's id is its measure's ID. Give it parameters or another limit with, say, {id: Com-I-3, expected: 1000}.
checks:
  - {id: Acc-I-1, measure: Acc-I-1, min: 0.99}
  - {id: Acc-I-2, measure: Acc-I-2, min: 0.99}
  - {id: Acc-I-3, measure: Acc-I-3}
  - {id: Acc-I-4, measure: Acc-I-4}
  - {id: Acc-I-5, measure: Acc-I-5}
  - {id: Acc-I-6, measure: Acc-I-6}
  - {id: Acc-I-7, measure: Acc-I-7, min: 0.99}
  - {id: Com-I-1, measure: Com-I-1, min: 0.95}
  - {id: Com-I-2, measure: Com-I-2, min: 0.95}
  - {id: Com-I-3, measure: Com-I-3, min: 0.99}
  - {id: Com-I-4, measure: Com-I-4, min: 1}
  - {id: Com-I-5, measure: Com-I-5, min: 0.99}
  - {id: Com-I-6, measure: Com-I-6}
  - {id: Com-I-7, measure: Com-I-7}
  - {id: Com-I-8, measure: Com-I-8}
  - {id: Con-I-1, measure: Con-I-1, min: 1}
  - {id: Con-I-2, measure: Con-I-2, min: 0.99}
  - {id: Con-I-3, measure: Con-I-3, max: 0}
  - {id: Con-I-4, measure: Con-I-4}
  - {id: Con-I-5, measure: Con-I-5}
  - {id: Con-I-6, measure: Con-I-6, min: 0.99}
  - {id: Cre-I-1, measure: Cre-I-1}
  - {id: Cre-I-2, measure: Cre-I-2, min: 0.99}
  - {id: Cre-I-3, measure: Cre-I-3}
  - {id: Cre-I-4, measure: Cre-I-4}
  - {id: Cur-I-1, measure: Cur-I-1, min: 0.95}
  - {id: Cur-I-2, measure: Cur-I-2, min: 0.95}
  - {id: Cur-I-3, measure: Cur-I-3}
  - {id: Acs-I-1, measure: Acs-I-1}
  - {id: Acs-D-1, measure: Acs-D-1}
  - {id: Acs-D-2, measure: Acs-D-2}
  - {id: Cmp-I-1, measure: Cmp-I-1, min: 1}
  - {id: Cmp-D-1, measure: Cmp-D-1}
  - {id: Cnf-I-1, measure: Cnf-I-1}
  - {id: Cnf-D-1, measure: Cnf-D-1}
  - {id: Eff-I-1, measure: Eff-I-1}
  - {id: Eff-I-2, measure: Eff-I-2}
  - {id: Eff-D-1, measure: Eff-D-1}
  - {id: Eff-D-2, measure: Eff-D-2}
  - {id: Eff-D-3, measure: Eff-D-3}
  - {id: Eff-D-4, measure: Eff-D-4}
  - {id: Eff-D-5, measure: Eff-D-5}
  - {id: Pre-I-1, measure: Pre-I-1, min: 0.99}
  - {id: Pre-D-1, measure: Pre-D-1}
  - {id: Tra-I-1, measure: Tra-I-1}
  - {id: Tra-D-1, measure: Tra-D-1}
  - {id: Tra-D-2, measure: Tra-D-2}
  - {id: Und-I-1, measure: Und-I-1, min: 0.99}
  - {id: Und-I-2, measure: Und-I-2}
  - {id: Und-I-3, measure: Und-I-3}
  - {id: Und-I-4, measure: Und-I-4}
  - {id: Und-D-1, measure: Und-D-1}
  - {id: Und-D-2, measure: Und-D-2}
  - {id: Und-D-3, measure: Und-D-3}
  - {id: Ava-D-1, measure: Ava-D-1}
  - {id: Ava-D-2, measure: Ava-D-2}
  - {id: Ava-D-3, measure: Ava-D-3}
  - {id: Por-D-1, measure: Por-D-1}
  - {id: Por-D-2, measure: Por-D-2}
  - {id: Por-D-3, measure: Por-D-3}
  - {id: Rec-D-1, measure: Rec-D-1}
  - {id: Rec-D-2, measure: Rec-D-2}
  - {id: Rec-D-3, measure: Rec-D-3}

sources:
  Acc-I-1: &ours fairquality's default. ISO/IEC 25024 sets no limits.
  Acc-I-2: *ours
  Acc-I-7: *ours
  Com-I-1: *ours
  Com-I-2: *ours
  Com-I-3: *ours
  Com-I-4: *ours
  Com-I-5: *ours
  Con-I-1: *ours
  Con-I-2: *ours
  Con-I-3: *ours
  Con-I-6: *ours
  Cre-I-2: *ours
  Cur-I-1: *ours
  Cur-I-2: *ours
  Cmp-I-1: *ours
  Pre-I-1: *ours
  Und-I-1: *ours
