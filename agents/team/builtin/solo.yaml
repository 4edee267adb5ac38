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
      If the developer only asks a question, answer it from the code and change nothing. Otherwise make the change. First read the code that it concerns, its callers and its tests.
      - A bug: reproduce it with a test, and find the cause. Mend it there, for every input of that kind and wherever the same fault recurs, and see the test pass.
      - A feature: build it as the project builds its like.
      - A refactoring: run the tests before and after. No behaviour may change.
      Add tests where the project keeps their like, and run those that bear on the change. Try the edges: empty, boundary and wrong input. Update any docs or changelog that the project would.
      {end}
      {if empty}
      Write the program and its tests, in Python unless the request calls for something else. Importing it must start nothing. Make it pleasant to use, in the language of the request. Unless only a function or one file is asked for, add a short README on how to install and start it. Run it, and try the edges: empty, boundary and wrong input.
      {end}
      Tests assert exact results, and run unattended and offline. Test a window or a keyboard loop headless.
      End with a few lines on what you did and assumed, and the command that runs your tests in a block opened with ```sh check
      If there is a program to start, add `## Run` and only that command, in backticks.
    terse: |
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
      If something fails, reproduce it, mend its cause, and run the tests again. Correct a test that contradicts the request, and never weaken another. End with the cause, in a sentence or two.
    terse: |
      Name the cause in one sentence and change only the files that need it. Correct a test that contradicts the request, and never weaken another. Start each whole file with the line `File: ` and its path, then give its code block.

  - name: check
    needs: [code, fix]
    routes:
      - {on: failed, to: fix}
      - {on: no tests, to: fix}

  - name: accept
    needs: [check]
