# Synthetic street scenes. A detector says whether each shows a car, and draws a box around it.
seed: 7
annotation_schemes:
  - {name: presence, annotation_type: radio, labels: [car, no_car]}
  - {name: boxes, annotation_type: image_annotation, labels: [car]}
sources:
  - {id: synthetic-detector, predictions_file: ../predictions.jsonl}
# So small a corpus supports only a loose target.
contracts:
  - {id: presence, kind: selective_risk, schema: presence, error: 0.15}
  # An image's boxes are right if their mean IoU with people's is at least 0.5.
  - {id: boxes, kind: selective_risk, schema: boxes, error: 0.15, tolerance: 0.5}
humans:
  dev_fraction: 0
