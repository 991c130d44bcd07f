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

report:
  signatures: [Evaluator, Approved by]
  notice: An evaluation in the style of ISO/IEC 25024, which sets no limits. Those here are fairquality's defaults or the user's own.

requirements:
  - {id: accuracy, clause: Acc, title: Accuracy, optional: [Acc-I-1, Acc-I-2, Acc-I-3, Acc-I-4, Acc-I-5, Acc-I-6, Acc-I-7]}
  - {id: completeness, clause: Com, title: Completeness, optional: [Com-I-1, Com-I-2, Com-I-3, Com-I-4, Com-I-5, Com-I-6, Com-I-7, Com-I-8]}
  - {id: consistency, clause: Con, title: Consistency, optional: [Con-I-1, Con-I-2, Con-I-3, Con-I-4, Con-I-5, Con-I-6]}
  - {id: credibility, clause: Cre, title: Credibility, optional: [Cre-I-1, Cre-I-2, Cre-I-3, Cre-I-4]}
  - {id: currentness, clause: Cur, title: Currentness, optional: [Cur-I-1, Cur-I-2, Cur-I-3]}
  - {id: accessibility, clause: Acs, title: Accessibility, optional: [Acs-I-1, Acs-D-1, Acs-D-2]}
  - {id: compliance, clause: Cmp, title: Compliance, optional: [Cmp-I-1, Cmp-D-1]}
  - {id: confidentiality, clause: Cnf, title: Confidentiality, optional: [Cnf-I-1, Cnf-D-1]}
  - {id: efficiency, clause: Eff, title: Efficiency, optional: [Eff-I-1, Eff-I-2, Eff-D-1, Eff-D-2, Eff-D-3, Eff-D-4, Eff-D-5]}
  - {id: precision, clause: Pre, title: Precision, optional: [Pre-I-1, Pre-D-1]}
  - {id: traceability, clause: Tra, title: Traceability, optional: [Tra-I-1, Tra-D-1, Tra-D-2]}
  - {id: understandability, clause: Und, title: Understandability, optional: [Und-I-1, Und-I-2, Und-I-3, Und-I-4, Und-D-1, Und-D-2, Und-D-3]}
  - {id: availability, clause: Ava, title: Availability, optional: [Ava-D-1, Ava-D-2, Ava-D-3]}
  - {id: portability, clause: Por, title: Portability, optional: [Por-D-1, Por-D-2, Por-D-3]}
  - {id: recoverability, clause: Rec, title: Recoverability, optional: [Rec-D-1, Rec-D-2, Rec-D-3]}
