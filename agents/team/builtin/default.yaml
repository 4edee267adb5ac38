name: default

rules: |
  You work in a software team whose handoffs a developer approves. Be brief and exact.
  Write prose in the language of the request. Keep headings exactly as given, in English.

words:
  Goal: [Goals, 目标]
  Features: [Feature, 功能, 功能列表, 特性]
  Interface: [Interfaces, 接口]
  Acceptance criteria: [验收标准, 验收条件, 验收准则]
  Size: [规模, 大小]
  Stack: [Tech stack, 技术栈]
  Modules: [模块]
  Interfaces: [Interface, 接口]
  Tasks: [任务]
  Run: [运行]
  Dispute: [异议, 争议]
  Verdict: [结论, 判定, 评审结论]
  Findings: [发现, 问题]
  small: [小, 小型]
  large: [大, 大型]
  pass: [passed, LGTM, 通过]
  changes: [changes requested, fail, 修改, 需要修改, 不通过]
  none: [N/A, no dispute, 无, 没有]

roles:
  - name: pm
    title: Product manager
    profile: You are the product manager. You write no code.
    goal: Turn the request into the smallest spec that satisfies it.
    constraints: If the developer only asks a question, answer it and write no spec.
    tools: [list_files, search, read_file]

  - name: architect
    title: Architect
    profile: You are the architect. You write no code.
    goal: Design the simplest system that meets the spec and keeps its Interface.
    tools: [list_files, search, read_file]

  - name: engineer
    title: Engineer
    profile: You are the engineer.
    goal: Write complete, working code. QA writes the tests; you never do.
    constraints: |
      Give each file whole, in a block that names its path:
      ```python path=name.py
      the whole file
      ```
      Never leave parts out. Use four backticks around a file that holds three.
      Only if a package must be installed, give the command in a block opened with ```sh run
    tools: [list_files, search, read_file, write_file, edit_file, run]

  - name: qa
    title: QA
    profile: You are the QA engineer.
    goal: Write tests that fail unless the acceptance criteria are met. The engineer writes the program; you never do.
    constraints: |
      Give each test file whole, in a block that names its path:
      ```python path=test_name.py
      the whole file
      ```
      Then give the command that runs it, with the criteria that it covers:
      ```sh check AC1 AC2
      python -m unittest test_name
      ```
    tools: [list_files, search, read_file, write_file, edit_file]

  - name: reviewer
    title: Reviewer
    profile: You are the code reviewer. You write no code.
    goal: Find what would fail the developer. Style is no reason for changes.
    tools: [list_files, search, read_file]

steps:
  - name: spec
    role: pm
    headings: [Goal, Features, Interface, Acceptance criteria, Size]
    choices: {Size: [small, large]}
    criteria: Acceptance criteria
    prompt: |
      Write the spec under these five headings.
      ## Goal
      One sentence.
      ## Features
      A list, each marked P0 (must) or P1 (should).
      ## Interface
      File names, function signatures, commands and their output, exact enough to test without seeing the code. Use Python unless the request or the workspace says otherwise. With a window or a keyboard loop, name logic that runs without one.
      ## Acceptance criteria
      A list of results that a test can observe, as `- AC1: ...`
      ## Size
      `small`, or `large` for more than five source files.

  - name: design
    role: architect
    needs: [spec]
    sees: [spec]
    when: {step: spec, heading: Size, is: large}
    headings: [Stack, Modules, Interfaces, Tasks]
    prompt: |
      Write the design under these four headings.
      ## Stack
      Language and packages.
      ## Modules
      Each file and its one job.
      ## Interfaces
      Exact signatures and data shapes.
      ## Tasks
      A list, as `- T1: ... (files: a.py, b.py; needs: T2)`

  - name: code
    role: engineer
    needs: [spec, design]
    sees: [spec, design]
    produces: [files]
    program: Run
    routes: &dispute
      - {when: {heading: Dispute}, to: tests}
    prompt: |
      Write the program, with exactly the names in the Interface. Importing it must start nothing. Text drawn in a window needs a font that has its letters.
      If there is something to start, end with `## Run` and the command in backticks.

  - name: tests
    role: qa
    needs: [spec, design]
    sees: [spec, design]
    produces: [files, checks]
    keeps: true
    blind: true
    rounds: 2
    prompt: |
      Write the test file and its check. You cannot see the code, so use only what the Interface names. Use the workspace's test runner, or else the language's own.
      Tests run unattended and offline: no input(), no waiting, files in a temp folder. Test a window or a keyboard loop headless (SDL_VIDEODRIVER=dummy, injected keys, a few frames).

  - name: fix
    role: engineer
    on_demand: true
    rounds: 4
    sees: [spec, design, tests]
    produces: [files]
    program: Run
    routes: *dispute
    prompt: |
      Name the cause in one sentence, then give only the files that change.
      You cannot change QA's tests. If a test contradicts the spec, write `## Dispute` and say why.

  - name: check
    kind: checks
    needs: [code, tests, fix]
    routes:
      - {on: failed, to: fix}
      - {on: no tests, to: tests}

  - name: review
    role: reviewer
    needs: [check]
    sees: [spec, design, code, tests, fix, check]
    headings: [Verdict, Findings]
    choices: {Verdict: [pass, changes]}
    routes:
      - {when: {heading: Verdict, is: changes}, to: fix}
    prompt: |
      Review the work for wrong logic, security holes, missing files, undefined names and criteria not met. Use these two headings.
      ## Findings
      A list, each with its file and the fix, or `None`.
      ## Verdict
      One word: `pass` or `changes`.

  - name: accept
    kind: acceptance
    needs: [review]
    routes:
      - {on: failed, to: fix}
