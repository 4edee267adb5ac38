extends: default
name: panel
about: Three engineers solve it apart, criticise one another and vote; you pick
remove: [architect, reviewer, design, code, review]

words:
  Critique: [Criticism, 评价, 点评]
  Vote: [投票]

roles:
  - {name: engineer, title: Engineer 1}
  - {name: engineer2, title: Engineer 2, like: engineer}
  - {name: engineer3, title: Engineer 3, like: engineer}

steps:
  - name: tests
    needs: [spec]
    sees: [spec]

  - &candidate
    name: alpha
    role: engineer
    needs: [spec]
    produces: [files]
    apart: true
    blind: true
    prompt: |
      {if existing}
      Make the change, with exactly the spec's names. First read the code that it concerns and its callers. Reproduce a bug before you mend its cause. Then run the project's tests that bear on it.
      {end}
      {if empty}
      Write the program, with exactly the files and names in the Interface. Importing it must start nothing. Make it pleasant to use, in the language of the request. Unless only a function or one file is asked for, add a short README on how to install and start it.
      {end}
      Run it, and try the edges: empty, boundary and wrong input. QA writes the tests meanwhile, so add and change none.
      If there is a program to start, end with `## Run` and only that command, in backticks.
    terse: |
      {if existing}
      Make the change in the files where it belongs, with exactly the names in the Interface, and no tests.
      If there is something to start, end with `## Run` and only that command, in backticks.
      {end}
      {if empty}
      Write the program, with exactly the files and names in the Interface, and no tests. Importing it must start nothing.
      If there is something to start, end with `## Run` and only that command, in backticks.
      Give each new file in this form (`{module}.py` where the Interface names none):

      File: {module}.py
      ```python
      the whole file
      ```
      {end}
  - {<<: *candidate, name: beta, role: engineer2}
  - {<<: *candidate, name: gamma, role: engineer3}

  - name: trial
    kind: trial
    needs: [tests, alpha, beta, gamma]

  - &vote
    name: vote1
    role: engineer
    needs: [trial]
    sees: [alpha, beta, gamma, trial]
    headings: [Critique, Vote]
    choices: {Vote: [alpha, beta, gamma]}
    votes: Vote
    prompt: |
      Compare the solutions alpha, beta and gamma, yours among them, and write no code. Reply with `## Critique` and one line on the worst fault of each. Then `## Vote` and the name of the best, in one word.
  - {<<: *vote, name: vote2, role: engineer2}
  - {<<: *vote, name: vote3, role: engineer3}

  - name: pick
    kind: pick
    needs: [vote1, vote2, vote3]
    program: Run

  - name: fix
    sees: [spec, tests, pick]

  - name: check
    needs: [pick, tests, fix]

  - name: accept
    needs: [check]
