annotation_schemes: [{name: s, annotation_type: radio}]
sources: [{id: a, predictions_file: p.csv}]
contracts: [{kind: selective_risk, error: 0.05, }]
