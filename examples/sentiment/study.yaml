# Synthetic reviews. Which of the model's labels may be kept, and how many reviews have each sentiment?
seed: 7
annotation_schemes:
  - {name: sentiment, annotation_type: radio, labels: [negative, neutral, positive]}
sources:
  - {id: synthetic-model, predictions_file: ../predictions.csv}
contracts:
  - {id: accuracy, kind: selective_risk, error: 0.1}
  - {id: shares, kind: ppi, confidence: 0.95}
humans:
  dev_fraction: 0     # no prompt is tuned on the answers, so all of them can test
  sample_size: 165
