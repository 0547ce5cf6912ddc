seed: 7
annotation_schemes:
  - &pet {name: pet, annotation_type: radio, labels: [no, "y\u00e9s", 'it''s', ~]}
  - <<: [*pet]
    name: !!str other
    description: |
      Two
      lines
sources:
- id: >-
    folded # text
