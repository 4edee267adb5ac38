extends: default
name: company
about: MetaGPT's software company, with its documents saved in docs/

words:
  User stories: [用户故事]
  Competitive analysis: [竞品分析, 竞争分析]
  Requirements: [Requirement pool, Features, 需求, 需求池]
  Class diagram: [类图]
  Sequence diagram: [时序图, 序列图]

roles:
  - name: pm
    goal: Turn the request into a short product requirements document.

  - name: project_manager
    title: Project manager
    profile: You are the project manager. You write no code.
    goal: Split the design into tasks that engineers can do at the same time.

steps:
  - name: spec
    headings: [Goal, User stories, Competitive analysis, Requirements, Interface, Acceptance criteria]
    choices: {}
    optional_for_bugs: []
    saves: docs/prd.md
    prompt: |
      Write the requirements document. Add no feature that the request does not ask for. Use Python unless the request or the workspace calls for something else. With a window or a keyboard loop, name logic that runs without one.
      Use these six headings, once each:
      ## Goal
      One sentence.
      ## User stories
      Up to four.
      ## Competitive analysis
      Up to three products that you know, each with what to learn from it.
      ## Requirements
      A list, each marked P0 (must), P1 (should) or P2 (may).
      ## Interface
      Each source file with its exact signatures, commands and output, enough to test it unseen.
      ## Acceptance criteria
      A few results that a test can observe, each with its input, as `- AC1: ...`
      End a criterion with (bug) if today's code gets it wrong, (kept) if it only has to stay as it is, or (human) if only a person can judge it, such as looks. New behaviour takes no mark.

      Where the request leaves something open, decide it, and say so. Ask only where another answer would change the work. Then begin with `## Questions`, a numbered list of up to three, each with a list of answers of which one ends in (default), and write the document for the defaults.

  - name: design
    when: null
    headings: [Stack, Modules, Interfaces, Class diagram, Sequence diagram]
    saves: docs/design.md
    prompt: |
      Write the design under these five headings, once each:
      ## Stack
      Language and packages.
      ## Modules
      Each file and its one job.
      ## Interfaces
      Exact signatures and data shapes.
      ## Class diagram
      A mermaid block with a classDiagram.
      ## Sequence diagram
      A mermaid block with a sequenceDiagram of the main flow.

  - name: plan
    role: project_manager
    needs: [design]
    sees: [spec, design]
    headings: [Tasks]
    saves: docs/tasks.md
    prompt: |
      Write the tasks. Each file, a new program's README and manifest too, belongs to one task, and tests to none. A task needs another only if the design's Interfaces are not enough to write it. Use this form:
      ## Tasks
      - T1: what to write (files: a.py, b.py)
      - T2: what to write (files: c.py; needs: T1)

  - name: code
    needs: [spec, design, plan]
    for_each: {step: plan, heading: Tasks}
