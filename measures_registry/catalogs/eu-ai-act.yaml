title: Data dossier for the EU AI Act
description: Evidence for Article 10, Article 4a and the data parts of Annex IV of the EU AI Act, for each split.
include: [default]

report:
  signatures: [Prepared by, Approved by]
  notice: >-
    This dossier gathers evidence for Regulation (EU) 2024/1689, as amended by 2026/1744. The Act names no metric and no
    threshold: every limit here is fairquality's default or the user's own, and meeting them is not a conformity assessment.

checks:
  - {id: proxies, measure: proxy_strength}
  - {id: scrutiny, measure: selection_rate_parity, synthesis: ratio}
  - {id: observed-bias, measure: observed_rate_bias}
  - {id: labelled, measure: label_completeness, min: 0.95}
  - {id: label-balance, measure: label_distribution_balance}
  - {id: label-consistency, measure: label_consistency}
  - {id: shift-test, measure: distribution_shift, table: test}
  - {id: shift-validation, measure: distribution_shift, table: validation}
  - {id: leakage-test, measure: split_leakage, table: test}
  - {id: leakage-validation, measure: split_leakage, table: validation}
  # Name the columns that describe the setting with, say, {id: settings, by: [region]}, and declare their values.
  - {id: settings, measure: min_completeness, by: [], min: 1}

sources:
  labelled: fairquality's default. The Act sets no limit.
  settings: fairquality's default. Each declared setting should occur.

requirements:
  - id: 10(1)
    clause: Article 10(1)
    title: Training, validation and test sets
    text: Each set is held to what follows. The audited table is the training set.
    tables: [validation, test]
    optional: [shift-validation, leakage-validation, shift-test, leakage-test]
  - id: 10(2)(a)
    clause: Article 10(2)(a)
    title: Design choices
    declarations:
      design-choices: Which design choices shaped the data, and why?
  - id: 10(2)(b)
    clause: Article 10(2)(b)
    title: Collection and origin
    declarations:
      collection: How and where was the data collected?
      original-purpose: For what purpose was any personal data first collected?
  - id: 10(2)(c)
    clause: Article 10(2)(c)
    title: Preparation
    declarations:
      preparation: How was the data annotated, labelled, cleaned, updated, enriched and aggregated?
  - id: 10(2)(d)
    clause: Article 10(2)(d)
    title: Assumptions
    declarations:
      assumptions: What is the data assumed to measure and to represent?
  - id: 10(2)(e)
    clause: Article 10(2)(e)
    title: Availability, quantity and suitability
    splits: true
    checks: [max-completeness]
    optional: [labelled, label-balance]
    declarations:
      suitability: Is enough suitable data available, and on what grounds do you judge so?
  - id: 10(2)(f)
    clause: Article 10(2)(f)
    title: Examination for bias
    text: Biases that could harm health, safety or fundamental rights, above all where outputs feed later inputs.
    splits: true
    checks: [imbalance-ratio, impact-ratio, worst-subgroup, proxies]
    optional: [label-parity, independence, equalized-odds, scrutiny, observed-bias]
    declarations:
      feedback-loops: Do the system's outputs influence the data that it will learn from, and how?
  - id: 10(2)(g)
    clause: Article 10(2)(g)
    title: Measures against bias
    declarations:
      mitigation: What is done to detect, prevent and mitigate the biases found?
      mitigation-results: What were the results before and after? `fairquality diff` compares two audits.
  - id: 10(2)(h)
    clause: Article 10(2)(h)
    title: Gaps and their remedy
    splits: true
    checks: [min-completeness, uncovered]
    declarations:
      gaps-plan: How will the gaps be closed?
  - id: 10(3)
    clause: Article 10(3)
    title: Relevant, representative, accurate and complete
    text: As far as possible, and also for the groups on whom the system will be used.
    splits: true
    checks: [completeness, completeness-by-group, valid, population]
    optional: [required, in-range, formats, duplicates, label-consistency]
    declarations:
      relevance: Why is the data relevant to the intended purpose?
  - id: 10(4)
    clause: Article 10(4)
    title: The setting of use
    splits: true
    checks: [settings]
    declarations:
      setting: In which geographical, contextual, behavioural or functional setting will the system be used?
  - id: 4a(1)
    clause: Article 4a(1)
    title: Special categories of personal data
    text: They may be processed to find and correct bias only where strictly necessary. If none are, say so in each answer.
    declarations:
      special-necessity: Why will no other data do, synthetic or anonymised data included?
      special-reuse: How is reuse limited, and how is the data pseudonymised?
      special-access: How is access controlled and recorded?
      special-parties: How is it ensured that no other party has access?
      special-deletion: When is the data deleted?
      special-record: Where are the reasons for this processing recorded?
  - id: IV-2(d)
    clause: Annex IV 2(d)
    title: Datasheet
    splits: true
    show: columns
    checks: [completeness]
    declarations:
      provenance: Where do the sets come from?
      scope: What do they cover, and what are their main characteristics?
      selection: How were the records obtained and selected?
      labelling: How were they labelled?
      cleaning: How were they cleaned?
  - id: IV-2(g)
    clause: Annex IV 2(g) and 3
    title: Testing, and accuracy by group
    splits: true
    any_of: [accuracy-equality]
    optional: [separation-tpr, separation-fpr, sufficiency-ppv, auc, calibration]
    declarations:
      testing: Which validation and testing procedures were used, and why these metrics?
    dates:
      test-date: When was the system tested?
