roles:
  - {name: a, profile: a}
  - {name: b, profile: b}
steps:
  - {name: spec, role: a, headings: [Goal], routes: [{to: risk}]}
  - {name: risk, role: b, on_demand: true, rounds: 2, headings: [Risk], choices: {Risk: [low, high]}}
