name: the planner gets a file changed through the implementer, and cannot change it itself
agent: planner
prompt: Reword the comment in src/split.js.
permissions: { mode: full-access }
replies:
  planner:
    - calls: [{ name: write, input: { filePath: NOTES.md, content: A plan. } }]
    - calls: [{ name: task, input: { subagent_type: implementer, description: Reword the comment } }]
    - It is reworded.
  implementer:
    - calls: [{ name: Read, input: { file_path: src/split.js } }]
    - calls: [{ name: Edit, input: { file_path: src/split.js, old_string: Splits, new_string: Divides } }]
    - Done.
expect:
  delegated: [implementer]
  calls:
    implementer: [Read, { name: Edit, input: { file_path: src/split.js } }]
  refused:
    planner: [write]
  files:
    NOTES.md: null
    src/split.js: { contains: Divides an amount }
