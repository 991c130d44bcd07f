# fairquality audit student-mat.csv -c examples/students.yaml -o report.html   (or student-por.csv)
# Data: Cortez and Silva, UCI Machine Learning Repository, 2008.
title: Student performance
include: [default]
data:
  sensitive: [sex, Mjob]
  label: G3 >= 10
  columns:
    G3: {type: integer, min: 0, max: 20, required: true}
