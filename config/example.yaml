# The bundled example, which ./run uses: simulated consultations from a seeded generator.
benchmarks:
  names: []
datasets:
  example:
    file: results/example/simulated_consultations.jsonl
    date: date
    extras: [age, pulse, saturation]
cross_validation:
  repeats: 0
label_curve:
  draws: 0
