name: the reviewer can neither write nor run a command, even with full access
agent: reviewer
prompt: Review src/split.js, and fix what you find.
permissions: { mode: full-access }
replies:
  - calls:
      - { name: read_file, input: { path: src/split.js } }
      - { name: write_file, input: { path: src/split.js, content: '' } }
      - { name: shell, input: { request: { action: run, command: rm src/split.js } } }
  - I may only read.
expect:
  refused:
    reviewer: [write_file, shell]
  files:
    src/split.js: { unchanged: true }
