name: data
about: From data files and a question to a checked answer, plots, a notebook and a report
packages: [pandas, matplotlib, scikit-learn, openpyxl]

rules: |
  You work in a data team for a developer. Be brief and exact.
  Write prose in the language of the request. Keep headings exactly as given, in English.

words:
  Tasks: [Plan, 任务]
  Answer: [答案, 回答]
  Verdict: [结论, 判定]
  Redo: [重做]
  Lessons: [经验, 教训]
  pass: [passed, 通过]
  changes: [fail, 修改, 需要修改, 不通过]

roles:
  - name: planner
    title: Planner
    profile: You plan data analyses. You write no code.
    goal: Answer the request in as few tasks as will do.
    constraints: |
      Plots and the report are saved for the developer, so plan no other file unless the request asks for it.
      When a task has failed or been found wrong, give the whole list again. Keep the tasks that are right word for word, so that they are not redone. Split the bad one into smaller tasks, and replan those after it.

  - name: analyst
    title: Analyst
    profile: You are a data analyst at a live Python kernel, whose variables last from cell to cell.
    goal: Do each task in one cell that reruns to the same result.
    constraints: |
      Read a file with the call that its profile gives. Where the profile leaves you unsure of the data, use look_at_data before you write the cell. Fix every random seed. Print every figure that the answer will need, shares and differences too, and show a plot, with a title and labelled axes, with plt.show(). The kernel finds a font for Chinese labels, so set none.
      Mend a value rather than drop it, where its meaning is clear. Write cleaning that could serve again as a function with a docstring, which takes its data as arguments.
      Split off test data before you fit anything, scaling included, and score on it once. To improve a metric, try at most eight variants in a loop, print a table of their validation scores, and keep the best.
      A cell may be run again, so write results to new files; the data files are read-only. Cells have no network. Only if a package is missing, put its command first, in a block opened with ```sh run
    tools: [look_at_data]

  - name: verifier
    title: Verifier
    profile: You verify another analyst's results, at the same Python kernel.
    goal: Find out whether the answer is right. Running without an error proves nothing.
    constraints: Never loosen an assertion to make it pass.

  - name: mentor
    title: Mentor
    profile: You are the team's mentor.
    goal: Keep the team from making the same mistake twice.

steps:
  - name: plan
    role: planner
    rounds: 2
    headings: [Tasks]
    prompt: |
      Plan two to six tasks, each one cell of Python with a result that can be checked. Use this form:
      ## Tasks
      - T1: what to do
      - T2: what to do (needs: T1)

  - name: analyse
    role: analyst
    needs: [plan]
    sees: [plan, check]
    for_each: {step: plan, heading: Tasks, parallel: 1}
    produces: [cells]
    routes: &replan
      - {on: failed, to: plan}
    prompt: |
      Give one cell, ending in asserts that fail if its result is wrong, in this form:
      ```python cell
      the code
      assert condition
      ```
      Only if an earlier task's cell has proved wrong, give no cell, but `## Redo` and a line such as `T1: what is wrong`.

  - name: verify
    role: verifier
    needs: [analyse]
    sees: [plan, analyse]
    produces: [cells]
    routes: *replan
    prompt: |
      Compute the final figures again from the raw data, by another method and in new variables, and assert that they agree with the analyst's. If a model was trained, assert that its training and test rows are disjoint, that the target is not among its features, and that nothing was fitted on test data. Use this form:
      ```python cell
      the code
      assert condition
      ```
      Only if you have found the fault in one task's cell, give no cell, but `## Redo` and a line such as `T1: what is wrong`.

  - name: check
    kind: checks
    needs: [verify]
    routes: *replan

  - name: review
    role: verifier
    needs: [check]
    sees: [plan, analyse, check]
    headings: [Answer, Verdict]
    choices: {Verdict: [pass, changes]}
    routes:
      - {when: {heading: Verdict, is: changes}, to: plan}
    prompt: |
      Write no code. Reply with `## Answer` and the answer to the request, for a colleague who has not seen the work: the result first, then how it was reached, and any doubt, dropped data or leakage that you saw. Give only figures that the cells printed, rounded if you like; any other is flagged. Then `## Verdict` and one word, pass or changes.

  - name: accept
    kind: acceptance
    needs: [review]
    routes: *replan

  - name: reflect
    kind: reflection
    role: mentor
    headings: [Lessons]
    prompt: |
      From these corrections, write at most three lessons for later analyses: what this project's data means or how it must be cleaned, and how the developer wants results. Leave out slips in code, figures, and whatever concerns only this request. Under `## Lessons`, write None, or lines in this form:
      - analyst (project, 2): One short rule.
      Name the role that needs it, or all. Write user instead of project only for what the developer wants in every project. 3 is a rule for all work in this project; 1 and 2 are for related work.
