# Build the archives into dist/ with: goreleaser release --snapshot --clean
version: 2
project_name: taskboard

before:
  hooks:
    - go run ./internal/cli/extras .extras {{ .Version }}

builds:
  - env:
      - CGO_ENABLED=0
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags:
      - -trimpath
    ldflags:
      - -s -w -X main.version={{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - CHANGELOG.md
      - docs/*
      - src: .extras/completions/*
        dst: completions
        strip_parent: true
      - src: .extras/man/*
        dst: man
        strip_parent: true

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  disable: true
