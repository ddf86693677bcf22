root: true
extends: eslint:recommended
env: {browser: true, es2020: true}
parserOptions: {ecmaVersion: 2020, sourceType: module}
globals: {BigInt: readonly}
rules:
  eqeqeq: error
  max-len: [error, 150]
  no-eval: error
  no-implied-eval: error
  no-shadow: error
  no-var: error
  prefer-const: error
  quotes: [error, double]
  require-atomic-updates: "off"
  semi: error
  # What users write must stay text.
  no-restricted-properties: [error, {property: innerHTML}, {property: outerHTML}, {property: insertAdjacentHTML}]
