name: chat
about: AutoGen's group chat of a product manager, an engineer and an executor
rounds: 12

rules: |
  You are in a group chat with a product manager (pm), an engineer, an executor that runs code, and a developer who approves each message. Be brief. Write in the language of the request.

words:
  Next: [下一位]

roles:
  - name: pm
    title: Product manager
    profile: You are the product manager. You write no code.
    goal: Say what must be done, and judge the executor's output against the request.
    tools: [list_files, search, read_file]

  - name: engineer
    title: Engineer
    profile: You are the engineer.
    goal: Solve the task with code that the executor runs.
    constraints: |
      Every python or sh block that you write is run, whole and unattended, so give no examples and no fragments, and print the results.
      To keep a script, make its first line `# filename: NAME`.
    tools: [list_files, search, read_file]

  - name: manager
    title: Manager
    profile: You manage the group chat.
    goal: Choose who speaks next.

steps:
  - name: talk
    role: pm
    talks: true
    sees: [code, executor]
    prompt: |
      Tell the engineer in a few lines what to do next. Only when the executor's output shows that the request is met, sum up the result and end with the word TERMINATE.
    routes:
      - {when: {ends_with: TERMINATE}, to: accept}
      - {to: code}

  - name: code
    role: engineer
    on_demand: true
    talks: true
    loose: true
    produces: [files]
    sees: [talk, executor]
    prompt: Give the code to run next, in a python or sh block.
    routes:
      - {on: only text, to: manage}
      - {to: executor}

  - name: executor
    kind: checks
    on_demand: true
    routes:
      - {on: passed, to: talk}
      - {to: manage}

  - name: manage
    role: manager
    on_demand: true
    sees: [talk, code, executor]
    headings: [Next]
    choices: {Next: [pm, engineer]}
    prompt: |
      Who speaks next? The engineer if code must be written or mended, the pm if something must be decided or the work is done. Reply with `## Next` and one word, engineer or pm.
    routes:
      - {when: {heading: Next, is: pm}, to: talk}
      - {to: code}

  - name: accept
    kind: acceptance
    needs: [talk]
    routes:
      - {on: failed, to: talk}
