title: Data quality evaluation in the style of ISO/IEC 5259-2
description: The measures of ISO/IEC 5259-2 (data for machine learning) that apply to tables.

# A check's id is its measure's ID. Give it parameters or another limit with, say, {id: Idn-ML-1, columns: [age, postcode]}.
checks:
  - {id: Com-ML-1, measure: Com-ML-1, min: 0.95}
  - {id: Com-ML-2, measure: Com-ML-2}
  - {id: Com-ML-3, measure: Com-ML-3, min: 0.95}
  - {id: Com-ML-4, measure: Com-ML-4}
  - {id: Com-ML-5, measure: Com-ML-5, min: 0.95}
  - {id: Con-ML-1, measure: Con-ML-1, max: 0.01}
  - {id: Con-ML-2, measure: Con-ML-2, min: 0.95}
  - {id: Con-ML-3, measure: Con-ML-3, min: 0.99}
  - {id: Con-ML-4, measure: Con-ML-4, min: 0.99}
  - {id: Cur-ML-1, measure: Cur-ML-1, min: 0.95}
  - {id: Cur-ML-2, measure: Cur-ML-2, min: 0.95}
  - {id: Tml-ML-1, measure: Tml-ML-1, min: 0.95}
  - {id: Bal-ML-7, measure: Bal-ML-7}
  - {id: Bal-ML-8, measure: Bal-ML-8}
  - {id: Div-ML-1, measure: Div-ML-1}
  - {id: Div-ML-2, measure: Div-ML-2}
  - {id: Div-ML-3, measure: Div-ML-3}
  - {id: Eft-ML-1, measure: Eft-ML-1, min: 0.95}
  - {id: Eft-ML-2, measure: Eft-ML-2, max: 0}
  - {id: Eft-ML-3, measure: Eft-ML-3, min: 0.95}
  - {id: Idn-ML-1, measure: Idn-ML-1}
  - {id: Rep-ML-1, measure: Rep-ML-1, min: 1}
  - {id: Sim-ML-1, measure: Sim-ML-1}
  - {id: Sim-ML-2, measure: Sim-ML-2}
  - {id: Sim-ML-3, measure: Sim-ML-3}
  - {id: Aud-ML-1, measure: Aud-ML-1}
  - {id: Aud-ML-2, measure: Aud-ML-2}
  - {id: Rel-ML-1, measure: Rel-ML-1}
  - {id: Rel-ML-2, measure: Rel-ML-2}

sources:
  Com-ML-1: &ours fairquality's default. ISO/IEC 5259-2 sets no limits.
  Com-ML-3: *ours
  Com-ML-5: *ours
  Con-ML-1: *ours
  Con-ML-2: *ours
  Con-ML-3: *ours
  Con-ML-4: *ours
  Cur-ML-1: *ours
  Cur-ML-2: *ours
  Tml-ML-1: *ours
  Eft-ML-1: *ours
  Eft-ML-2: *ours
  Eft-ML-3: *ours
  Rep-ML-1: *ours

report:
  signatures: [Evaluator, Approved by]
  notice: An evaluation in the style of ISO/IEC 5259-2, which sets no limits. Those here are fairquality's defaults or the user's own.

requirements:
  - {id: completeness, clause: Com, title: Completeness, optional: [Com-ML-1, Com-ML-2, Com-ML-3, Com-ML-4, Com-ML-5]}
  - {id: consistency, clause: Con, title: Consistency, optional: [Con-ML-1, Con-ML-2, Con-ML-3, Con-ML-4]}
  - {id: currentness, clause: Cur, title: Currentness, optional: [Cur-ML-1, Cur-ML-2]}
  - {id: timeliness, clause: Tml, title: Timeliness, optional: [Tml-ML-1]}
  - {id: balance, clause: Bal, title: Balance, optional: [Bal-ML-7, Bal-ML-8]}
  - {id: diversity, clause: Div, title: Diversity, optional: [Div-ML-1, Div-ML-2, Div-ML-3]}
  - {id: effectiveness, clause: Eft, title: Effectiveness, optional: [Eft-ML-1, Eft-ML-2, Eft-ML-3]}
  - {id: identifiability, clause: Idn, title: Identifiability, optional: [Idn-ML-1]}
  - {id: representativeness, clause: Rep, title: Representativeness, optional: [Rep-ML-1]}
  - {id: similarity, clause: Sim, title: Similarity, optional: [Sim-ML-1, Sim-ML-2, Sim-ML-3]}
  - {id: auditability, clause: Aud, title: Auditability, optional: [Aud-ML-1, Aud-ML-2]}
  - {id: relevance, clause: Rel, title: Relevance, optional: [Rel-ML-1, Rel-ML-2]}
