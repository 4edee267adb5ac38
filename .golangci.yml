version: "2"
run:
  timeout: 15m
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - importas
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocognit:
      min-complexity: 30
    importas:
      no-unaliased: true
      alias:
        - pkg: os/exec
          alias: osexec
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports run one way: cmd, ui, agents, then session and exec. themes and internal serve them all.
    depguard:
      rules:
        agents:
          files: ["${base-path}/agents/**"]
          deny:
            - {pkg: teamtui/ui, desc: agents lies below ui}
            - {pkg: teamtui/themes, desc: only ui draws}
        engine:
          files: ["${base-path}/agents/engine/**", "!$test"]
          deny:
            - {pkg: os, desc: the engine is pure; ask for an effect}
            - {pkg: net, desc: the engine is pure; ask for an effect}
            - {pkg: math/rand, desc: the engine is pure; pass it an input}
            - {pkg: teamtui/session, desc: the runner stores the engine's events}
            - {pkg: teamtui/agents/kinds, desc: the engine knows no kind by name}
        kinds:
          files: ["${base-path}/agents/kinds/*/**", "${base-path}/ui/**", "${base-path}/cmd/**", "${base-path}/agents/*.go"]
          deny:
            - {pkg: teamtui/agents/kinds, desc: "a kind must be removable; reach it through engine.View or package orders"}
        foundations:
          files: ["${base-path}/session/**", "${base-path}/exec/**", "${base-path}/themes/**", "${base-path}/internal/**"]
          deny:
            - {pkg: teamtui/ui, desc: this package lies below ui}
            - {pkg: teamtui/agents, desc: this package lies below agents}
            - {pkg: teamtui/session, desc: only agents and the layers above it store sessions}
        front-ends:
          files: ["${base-path}/ui/**", "${base-path}/cmd/**", "${base-path}/agents/eval/**"]
          deny:
            - {pkg: teamtui/agents$, desc: front ends reach the runner through agents/app}
        screen-parts:
          files: ["${base-path}/ui/*/**", "!${base-path}/ui/doctor/**"]
          deny:
            - {pkg: teamtui/ui$, desc: the root model uses its parts}
  exclusions:
    presets: [std-error-handling]
    rules:
      # Input and Event say what these methods do, and each type's own comment says the rest.
      - linters: [revive]
        path: agents/
        text: 'exported method \w+\.(Handle|Apply) should have comment'
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
