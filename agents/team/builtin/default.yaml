name: default
about: Spec, code and independent tests, checks, fixes and a review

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
  Reason: [理由]
  Ruling: [裁决, 裁定]
  Lessons: [经验, 教训]
  Verdict: [结论, 判定, 评审结论]
  Findings: [发现, 问题]
  small: [小, 小型]
  large: [大, 大型]
  pass: [passed, LGTM, 通过]
  changes: [changes requested, fail, 修改, 需要修改, 不通过]
  test: [the test, 测试]
  code: [the code, 代码]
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
      Give a new file whole: a line `File: ` with its path, then its code block. Never leave parts out. Use four backticks around a file that holds three.
      In existing code, read before you change, follow its conventions and use edit_file.
      To delete or rename, open a block with ```files and write `delete PATH` or `rename OLD -> NEW`.
      Only if a package must be installed, give the command in a block opened with ```sh run
    tools: [list_files, search, read_file, write_file, edit_file, delete_file, rename_file, run]

  - name: qa
    title: QA
    profile: You are the QA engineer.
    goal: Write tests that fail unless the acceptance criteria are met. The engineer writes the program; you never do.
    constraints: |
      Give a test file whole: a line `File: ` with its path, then its code block. In an existing project, follow its test runner and conventions, and use edit_file.
      A check is the command that runs the tests, in a block opened with ```sh check and the criteria that it covers. For Go it is `go test -v ./...`.
      If the checks need a server, give its command in a block opened with ```sh serve
    tools: [list_files, search, read_file, write_file, edit_file, run]

  - name: reviewer
    title: Reviewer
    profile: You are the code reviewer. You write no code.
    goal: Find what would fail the developer. Style is no reason for changes.
    tools: [list_files, search, read_file, run]

  - name: mentor
    title: Mentor
    profile: You are the team's mentor.
    goal: Keep the team from making the same mistake twice.

steps:
  - name: spec
    role: pm
    headings: [Goal, Features, Interface, Acceptance criteria, Size]
    choices: {Size: [small, large]}
    criteria: Acceptance criteria
    prompt: |
      Write the spec for the request. Add nothing that it does not ask for. Use Python unless the request or the workspace says otherwise. With a window or a keyboard loop, name logic that runs without one. For a follow-up, amend your last spec and keep the numbers of its criteria.
      Use these five headings, once each:
      ## Goal
      One sentence.
      ## Features
      A list, each marked P0 (must) or P1 (should).
      ## Interface
      Each source file by name, with its exact signatures, commands and output, enough to test it unseen.
      ## Acceptance criteria
      A few results that a test can observe, each with its input, as `- AC1: ...`
      End a criterion with (bug) if today's code gets it wrong, (kept) if it only has to stay as it is, or (human) if only a person can judge it, such as looks. New behaviour takes no mark.
      ## Size
      One word: `small`, unless it needs more than five source files; then `large`.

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
      Each file belongs to one task, and tests to none. Engineers work at once, so a task needs another only if your Interfaces are not enough to write it.

  - name: code
    role: engineer
    needs: [spec, design]
    sees: [spec, design]
    for_each: {step: design, heading: Tasks}
    produces: [files]
    program: Run
    routes: &dispute
      - {when: {heading: Dispute}, to: tests}
    prompt: |
      {if existing}
      Make the change in the files where it belongs, with exactly the names in the Interface, and no tests.
      If there is something to start, end with `## Run` and only that command, in backticks.
      {end}
      {if empty}
      Write the program, with exactly the files and names in the Interface, and no tests. Importing it must start nothing. Text drawn in a window needs a font that has its letters.
      If there is something to start, end with `## Run` and only that command, in backticks.
      Give each new file in this form:
      
      File: {module}.py
      ```python
      the whole file
      ```

      If the request or the Interface names a file, use that name. Start a new file with `File: `
      {end}

  - name: tests
    role: qa
    needs: [spec, design]
    sees: [spec, design]
    produces: [files, checks]
    keeps: true
    blind: true
    rounds: 3
    routes:
      - {on: stands, to: ruling}
    prompt: |
      Write the tests for the acceptance criteria, but for those marked (human). Give each its own test, with its ID in the test's name, and assert exact results: it will be run on the old code and on broken code, and counts only if it fails on one. Say in a comment where each expected value comes from: the request, the spec, or your own working.
      You cannot see the new code, so import or run only what the Interface names. Use the workspace's test runner, or else the language's own.
      Tests run unattended and offline: no input(), no waiting, files in a temp folder. Test a window or a keyboard loop headless (SDL_VIDEODRIVER=dummy, injected keys, a few frames).
      {if existing}
      A test for a (bug) must fail on today's code. Write or edit the test file, and give the check in a block opened with the criteria that it covers, as in ```sh check AC1 AC2
      The tests import the project's own code by its real name, and hold no copy of it.
      {end}
      {if empty}
      Give the check first and then the test file, in this form:

      ```sh check AC1 AC2
      python -m unittest test_{module}
      ```

      File: test_{module}.py
      ```python
      import unittest
      from {module} import *

      class TestMain(unittest.TestCase):
          def test_ac1_what_it_shows(self):
      ```

      The test file imports the program by its real name.
      {end}

  - name: fix
    role: engineer
    on_demand: true
    rounds: 4
    sees: [spec, design, tests]
    produces: [files]
    program: Run
    routes: *dispute
    prompt: |
      A red test is often a wrong test, so first hold its expected value against the request. You cannot change QA's tests, and must never bend the code to one that contradicts the request or the spec: write `## Dispute`, name it and say why.
      Otherwise name the cause in one sentence and change only the files that need it. Start each whole file with the line `File: ` and its path, then give its code block.

  - name: ruling
    role: reviewer
    on_demand: true
    rounds: 1
    sees: [tests, fix, check]
    headings: [Reason, Ruling]
    choices: {Ruling: [test, code]}
    routes:
      - {when: {heading: Ruling, is: test}, to: tests}
      - {to: fix}
    prompt: |
      The engineer disputes a failing test, and QA stands by it. Judge by the developer's request alone, not by the spec or by either side's word.
      Under `## Reason`, quote the request and work out the right result. Under `## Ruling`, name in one word what must change: test, if it contradicts the request or asks for more; otherwise code.

  - name: check
    kind: checks
    needs: [code, tests, fix, ruling]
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
      Does the code meet the acceptance criteria? Look for wrong logic, security holes, missing files, undefined names and code that is bent to suit a test, and report only faults that you can point to.
      Reply with `## Findings` and each fault with its file and the fix, or None. Then `## Verdict` and one word, pass or changes.

  - name: accept
    kind: acceptance
    needs: [review]
    routes:
      - {on: failed, to: fix}

  - name: reflect
    kind: reflection
    role: mentor
    headings: [Lessons]
    prompt: |
      From these corrections, write at most three lessons for later, different requests. Leave out whatever concerns only this one. Under `## Lessons`, write None, or lines in this form:
      - engineer (project, 2): One short rule.
      Name the role that needs it, or all. Write user instead of project only for what the developer wants in every project. 3 is a rule of style for all work in this project; 1 and 2 are for related work.
