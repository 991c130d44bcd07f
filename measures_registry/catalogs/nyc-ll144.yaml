title: Summary of a bias audit under New York City Local Law 144
description: The publishable summary for New York City's Local Law 144. Name sex and race or ethnicity as sensitive.
suppress_below: 0  # the rule wants every count

report:
  signatures: [Independent auditor]
  notice: The law sets no pass mark, and it requires an independent auditor. This summary reports rates and ratios only.

data:
  missing: [unknown, undisclosed, not disclosed, not specified, prefer not to say, decline to state, declined to state]

# To leave out categories under 2%, add {id: selection, min_share: 0.02}, and say why under `declarations`, as `exclusions`.
checks:
  - {id: selection, measure: impact_ratio, max_left_out: 1}
  - {id: scoring, measure: scoring_rate, max_left_out: 1}

requirements:
  - id: rates
    clause: 6 RCNY 5-301
    title: Rates and impact ratios
    text: >-
      By sex, by race or ethnicity, and by both. An impact ratio is a category's rate over the highest category's. A
      scoring rate is the share that scores above the median of everyone.
    min_sensitive: 2
    any_of: [selection, scoring]
    exclusions_under: 0.02
    show: groups
  - id: data
    clause: 6 RCNY 5-302
    title: The data
    declarations:
      data-source: What is the source of the data?
      data-explanation: Is it historical data or test data? If test data, why, and how was it made?
  - id: dates
    clause: 6 RCNY 5-303
    title: Dates
    dates:
      audit-date: When was this bias audit made?
      distribution-date: When did use of the tool begin?
