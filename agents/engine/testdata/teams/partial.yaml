roles:
  - {name: a, profile: a, tools: [read_file, edit_file]}
  - {name: b, profile: b, sees: [review], tools: [read_file, edit_file]}
  - {name: c, profile: c}
steps:
  - {name: first, role: a, produces: files}
  - {name: second, role: b, needs: first, produces: files, rounds: 3}
  - {name: review, role: c, needs: second, headings: [Redo], routes: [{when: {heading: Redo}, to: second}]}
