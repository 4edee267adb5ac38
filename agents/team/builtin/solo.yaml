extends: default
name: solo
about: One engineer with tools and a test runner; the baseline that a team must beat
remove: [pm, architect, qa, reviewer, mentor, spec, design, tests, review, reflect]

roles:
  - name: engineer
    goal: Write complete, working code, and tests that prove it.

steps:
  - name: code
    needs: []
    sees: []
    for_each: null
    routes: []
    produces: [files, checks]
    prompt: |
      {if existing}
      Make the change in the files where it belongs, and test it with the project's own runner. Tests run unattended and offline.
      Give the command that runs them in a block opened with ```sh check
      If there is something to start, end with `## Run` and only that command, in backticks.
      {end}
      {if empty}
      Write the program and its tests. Use Python unless the request or the workspace says otherwise. Importing the program must start nothing. Tests run unattended and offline; test a window or a keyboard loop headless.
      If there is something to start, end with `## Run` and only that command, in backticks.
      Give the program, a few tests and the check in this form:

      File: {module}.py
      ```python
      the whole file
      ```

      File: test_{module}.py
      ```python
      import unittest
      from {module} import *
      ```

      ```sh check
      python -m unittest test_{module}
      ```

      If the request names a file, use that name. Start a new file with `File: `
      {end}

  - name: fix
    sees: []
    routes: []
    prompt: |
      Name the cause in one sentence and change only the files that need it. Correct a test that contradicts the request, and never weaken another. Start each whole file with the line `File: ` and its path, then give its code block.

  - name: check
    needs: [code, fix]
    routes:
      - {on: failed, to: fix}
      - {on: no tests, to: fix}

  - name: accept
    needs: [check]
