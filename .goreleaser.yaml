# docs/install.md says how to use this, and what it makes.
version: 2
project_name: teamtui

before:
  hooks:
    - mkdir -p build/completions build/man
    - go build -o build/teamtui ./cmd/teamtui
    - sh -c 'build/teamtui completion bash > build/completions/teamtui.bash'
    - sh -c 'build/teamtui completion zsh > build/completions/_teamtui'
    - sh -c 'build/teamtui completion fish > build/completions/teamtui.fish'
    - sh -c 'build/teamtui manpage > build/man/teamtui.1'
    - gzip -9nf build/man/teamtui.1

builds:
  - main: ./cmd/teamtui
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    wrap_in_directory: true
    builds_info: &owner {owner: root, group: root}
    files:
      - {src: README.md, info: *owner}
      - {src: CHANGELOG.md, info: *owner}
      - {src: CONTRIBUTING.md, info: *owner}
      - {src: exec/secret/gitleaks/LICENSE, dst: LICENSE.gitleaks, info: *owner}
      - {src: docs/*.*, dst: docs, info: *owner}
      - {src: docs/guide/*, dst: docs/guide, info: *owner}
      - {src: build/completions/*, dst: completions, info: *owner}
      - {src: build/man/*, dst: man, info: *owner}

nfpms:
  - formats: [deb, rpm]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The teamtui authors
    section: devel
    description: |-
      Pair with a team of model agents in the terminal
      All that one role hands to the next waits for you to approve, edit or
      reject it. Generated code runs in a sandbox.
    recommends: [ca-certificates, git, python3]
    contents:
      - {src: build/man/teamtui.1.gz, dst: /usr/share/man/man1/teamtui.1.gz}
      - {src: build/completions/teamtui.bash, dst: /usr/share/bash-completion/completions/teamtui}
      - {src: build/completions/teamtui.fish, dst: /usr/share/fish/vendor_completions.d/teamtui.fish}
      - {src: build/completions/_teamtui, dst: /usr/share/zsh/vendor-completions/_teamtui, packager: deb}
      - {src: build/completions/_teamtui, dst: /usr/share/zsh/site-functions/_teamtui, packager: rpm}
      - {src: internal/apparmor/usr.bin.teamtui, dst: /usr/share/teamtui/apparmor/usr.bin.teamtui, packager: deb}
      - {src: README.md, dst: /usr/share/doc/teamtui/README.md}
      - {src: CHANGELOG.md, dst: /usr/share/doc/teamtui/CHANGELOG.md}
      - {src: CONTRIBUTING.md, dst: /usr/share/doc/teamtui/CONTRIBUTING.md}
      - {src: exec/secret/gitleaks/LICENSE, dst: /usr/share/doc/teamtui/LICENSE.gitleaks}
      - {src: docs/*.*, dst: /usr/share/doc/teamtui/docs/}
      - {src: docs/guide/*, dst: /usr/share/doc/teamtui/docs/guide/}
    overrides:
      deb:
        recommends: [ca-certificates, git, python3, python3-venv]
        scripts:
          postinstall: internal/apparmor/postinst
          postremove: internal/apparmor/postrm

checksum:
  name_template: checksums.txt

# CHANGELOG.md is written for users, and the project has no forge to publish to.
changelog:
  disable: true
release:
  disable: true
