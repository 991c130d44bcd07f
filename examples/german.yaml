# fairquality audit german.csv -c examples/german.yaml -o report.html
# It also reads german.data, which has no header. Data: Hofmann, UCI Machine Learning Repository, 1994.
title: German credit
include: [default]
data:
  read:
    names: [status, month, credit_history, purpose, credit_amount, savings, employment,
            investment_as_income_percentage, personal_status, other_debtors, residence_since, property, age,
            installment_plans, housing, number_of_credits, skill_level, people_liable_for, telephone, foreign_worker,
            credit]
  sensitive: [personal_status, foreign_worker]  # A92 is female
  label: credit = 1
  columns:
    credit: {values: [1, 2], required: true}
