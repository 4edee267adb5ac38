roles:
  - {name: a, profile: a}
  - {name: b, profile: b}
steps:
  - {name: code, role: a, produces: files, rounds: 3}
  - {name: docs, role: b, produces: [files, checks]}
  - {name: check, kind: checks, needs: [code, docs], routes: [{on: failed, to: code}]}
