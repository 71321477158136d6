- id: memls
  name: memls
  description: Check the AI-agent memory stores of this repository.
  entry: memls check --repository-only
  language: python
  # A change to one file can break a link in another, so the whole repository is checked.
  pass_filenames: false
  always_run: true
  require_serial: true
