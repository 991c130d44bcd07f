# fairquality audit adult.data -c examples/adult-eu-ai-act.yaml --table test=adult.test -o dossier.pdf
# Data: Becker and Kohavi, UCI Machine Learning Repository, 1996. Most questions are left open, as they are for this data.
include: [adult.yaml, eu-ai-act]
title: Adult census income, data dossier for the EU AI Act
data:
  baseline: true
  columns:
    sex: {population: {Female: 0.5, Male: 0.5}}  # an example target, not a census figure
checks:
  - {id: settings, by: [workclass]}
declarations:
  validation: The publishers give a training set and a test set only.
  provenance: Extracted from a United States census database, and published by the UCI Machine Learning Repository.
  labelling: The label says whether yearly income is over 50,000 dollars.
