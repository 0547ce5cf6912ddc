# Synthetic street scenes. A detector says whether each shows a car, and draws a box around it.
seed: 7
annotation_schemes:
  - {name: presence, annotation_type: radio, labels: [car, no_car]}
  - {name: boxes, annotation_type: image_annotation, labels: [car]}
sources:
  - {id: synthetic-detector, predictions_file: ../predictions.jsonl}
contracts:
  - {id: presence, kind: selective_risk, schema: presence, error: 0.1}
  # An image's boxes are right if their mean IoU with people's is at least 0.5.
  - {id: boxes, kind: selective_risk, schema: boxes, error: 0.1, tolerance: 0.5}
humans:
  dev_fraction: 0
