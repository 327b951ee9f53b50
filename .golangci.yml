version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - misspell
    - unconvert
  exclusions:
    presets:
      - std-error-handling
  settings:
    staticcheck:
      # ST1005 is off because Redis's error texts are capitalised and punctuated.
      checks: [all, -ST1005]
formatters:
  enable:
    - gofmt
