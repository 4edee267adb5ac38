roles:
  - {name: wolf, profile: You are a wolf.}
  - {name: host, profile: You are the host.}
  - {name: villager, profile: You are a villager., sees: dawn, tools: [read_file, run]}
steps:
  - {name: night, role: wolf, saves: night.md, prompt: Plan the night.}
  - {name: dawn, role: host, needs: night, prompt: Tell of the dawn.}
  - {name: speak, role: villager, needs: dawn, prompt: Say whom you suspect.}
