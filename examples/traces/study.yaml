# Synthetic runs of an agent. A model judges whether each run did its task. Can the judge be trusted?
seed: 7
annotation_schemes:
  - {name: outcome, annotation_type: radio, labels: [failure, success]}
sources:
  - {id: synthetic-judge, predictions_file: ../predictions.csv}
contracts:
  - {id: verdicts, kind: selective_risk, error: 0.1}
  - {id: stand-in, kind: no_worse_than_human, epsilon: 0.1}
  - {id: success-rate, kind: ppi, confidence: 0.95}
humans:
  dev_fraction: 0
  annotators: [synthetic-a, synthetic-b, synthetic-c]
  overlap: 1          # all three judge each run that is drawn
# Without a budget, people would go on to label every run that no rule accepts.
budgets: {human_labels: 420}
