# fairquality audit "default of credit card clients.csv" -c examples/credit-cards.yaml -o report.html
# Data: Yeh, UCI Machine Learning Repository, 2009.
title: Default of credit card clients
include: [default]
data:
  read: {header_row: 2}  # a row of codes stands above the header
  sensitive: [SEX, EDUCATION]
  label: default payment next month
  favourable: negative
  columns:
    ID: {key: true}
    SEX: {values: [1, 2]}
    EDUCATION: {values: [1, 2, 3, 4]}
