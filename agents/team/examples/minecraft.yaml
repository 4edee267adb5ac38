name: minecraft
about: Four roles teach a Minecraft bot, whose skills you keep; needs Node.js 22

roles:
  - name: curriculum
    title: Curriculum
    profile: You choose a Minecraft bot's next task.
    goal: Reach what the human asks for in few rounds, each a step that is likely to work.
  - name: skills
    title: Librarian
    profile: You keep a Minecraft bot's library of skills.
    goal: Reuse a stored skill unless its code cannot do the task from the present inventory.
  - name: coder
    title: Coder
    profile: You write JavaScript for a Minecraft bot.
    goal: Short code that works at the first try, and can be called again.
  - name: critic
    title: Critic
    profile: You find out why a Minecraft bot's code failed.
    goal: Name the cause and the smallest change that mends it.

steps:
  - name: adventure
    kind: world
    world: minecraft
    seats: {curriculum: 1, skills: 1, coder: 1, critic: 1}
    options: {rounds: 16} # also goal, seconds and join
