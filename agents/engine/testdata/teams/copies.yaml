roles:
  - {name: a, profile: a}
  - {name: b, profile: b, sees: [plan], tools: [read_file]}
steps:
  - {name: plan, role: a, headings: [Tasks]}
  - {name: base, role: b, needs: plan, produces: files}
  - {name: code, role: b, needs: [plan, base], sees: [plan], produces: files, for_each: {step: plan, heading: Tasks}}
