description: The default catalog, and slower searches for proxies, unlike decisions and other published indices.
include: [default]

checks:
  - {id: proxies, measure: proxy_strength}
  - {id: worst-missed, measure: worst_subgroup, rate: fnr_parity}
  - {id: worst-false-alarms, measure: worst_subgroup, rate: separation_fpr}
  - {id: consistency, measure: neighbour_consistency}
  - {id: treatment, measure: treatment_equality}
  - {id: entropy, measure: generalised_entropy}
