name: werewolf
about: Werewolf for seven; watch with every secret shown, or take a seat

roles:
  - name: player
    title: Player
    profile: You play werewolf, to win for your side.
    goal: Reason from claims, deaths and votes. Bluffing is part of the game.

steps:
  - name: game
    kind: world
    world: werewolf
    seats: {player: 7} # 6 to 8
    options: {experience: true} # false neither recalls lessons nor keeps any
