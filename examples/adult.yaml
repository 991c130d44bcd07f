# fairquality audit adult.data -c examples/adult.yaml --table test=adult.test -o report.html
# Data: Becker and Kohavi, UCI Machine Learning Repository, 1996.
title: Adult census income
include: [default]
data:
  read:
    names: [age, workclass, fnlwgt, education, education-num, marital-status, occupation, relationship, race, sex,
            capital-gain, capital-loss, hours-per-week, native-country, income]
  missing: ["?"]
  sensitive: [sex, race]
  label: income LIKE '>50K%'  # the test file's labels end in a full stop
  columns:
    age: {type: integer, min: 17, max: 90, required: true}
    sex: {values: [Female, Male], required: true}
    hours-per-week: {type: integer, min: 1, max: 99}
