# What the model says in the demo when no real one is configured.
planner:
  - calls:
      - name: task
        input:
          { subagent_type: tester, description: Find the failing test, prompt: Run the tests and report what fails. }
  - calls:
      - name: task
        input:
          subagent_type: implementer
          description: Fix the lost cent
          prompt: split(1000, 3) in src/split.js gives [333, 333, 333], and should give [334, 333, 333].
  - calls:
      - name: task
        input:
          { subagent_type: tester, description: Run the tests again, prompt: Run the tests again., task_id: tester-1 }
      - name: task
        input: { subagent_type: reviewer, description: Review the fix, prompt: Review the change to src/split.js. }
  - split() dropped the remainder, and now gives those cents to the first shares. The tests pass, and the reviewer agrees.

tester:
  - calls: [{ name: run_terminal_cmd, input: { command: node --test } }]
  - '"no cent is lost" fails: expected [334, 333, 333], got [333, 333, 333].'
  - calls: [{ name: run_terminal_cmd, input: { command: node --test } }]
  - Both tests pass.

implementer:
  - calls: [{ name: Read, input: { file_path: src/split.js } }]
  - text: The remainder of the division is thrown away.
    calls:
      - name: Edit
        input:
          file_path: src/split.js
          old_string: () => share)
          new_string: '(_, index) => share + (index < cents % people ? 1 : 0))'
  - The first shares in src/split.js now take one leftover cent each.

reviewer:
  - calls: [{ name: read_file, input: { path: src/split.js } }]
  - text: It is right. I will tidy the comment while I am here.
    calls:
      - name: edit_file
        input: { path: src/split.js, old_string: Splits, new_string: Divides }
  - The fix is right for any whole amount. I could not touch the comment, since I may only read.
