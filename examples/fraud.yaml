# fairquality audit fraud.csv.gz -c examples/fraud.yaml -o report.html
# Data: synthetic, made with the Sparkov generator.
title: Card fraud (synthetic data)
include: [default]
data:
  sensitive: [gender]
  label: is_fraud
  favourable: negative
  columns:
    amt: {type: number, min: 0, precision: 2}
    hour: {type: integer, min: 0, max: 23}
