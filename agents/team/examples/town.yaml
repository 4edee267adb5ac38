name: town
about: A small town whose residents plan their day, meet, talk and pass on news

roles:
  - name: resident
    title: Resident
    profile: You live in a small town.
    goal: Be the person that you are told you are, with their wishes and their way of speaking.
    constraints: Speak briefly, and only for yourself. Claim no news that you were not told.

steps:
  # With 0 the town names the seats. It takes options such as {residents: 3, hours: 8-11, days: 1}.
  - {name: life, kind: world, world: town, seats: {resident: 0}}
