# fairquality audit catalonia.xlsx -c examples/catalonia.yaml -o report.html
# Data: CEJFE, Generalitat de Catalunya. Only 858 of the 4,753 records have a risk rating.
title: Recidivism in juvenile justice, Catalonia
include: [default]
data:
  where: '"V56_@R1_resum_risc_global_reverse" IS NOT NULL'
  sensitive: [V1_sexe, V2_estranger]
  label: V115_reincidencia_2015 = 'Sí'
  prediction: '"V56_@R1_resum_risc_global_reverse" <> ''Baixa'''
  favourable: negative
  score: V60_SAVRY_total_score
checks:
  # The region of origin is blank for Spanish nationals, so blank is a group.
  - {id: by-origin, measure: independence, by: V4_nacionalitat_agrupat, keep_missing: true, max: 0.1}
