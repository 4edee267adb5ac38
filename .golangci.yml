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
    depguard:
      rules:
        below-agents:
          files: ["**/session/**", "**/exec/**", "**/themes/**"]
          deny:
            - pkg: teamtui/agents
              desc: imports run one way, from cmd to ui to agents to session and exec
        below-ui:
          files: ["**/agents/**", "**/session/**", "**/exec/**", "**/themes/**", "**/internal/**"]
          deny:
            - pkg: teamtui/ui
              desc: imports run one way, from cmd to ui to agents to session and exec
  exclusions:
    presets: [std-error-handling]
    rules:
      # An interface fixes this signature, which the linter does not see for unexported methods.
      - linters: [unparam]
        path: agents/engine/
        text: '\.handle - result'
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
