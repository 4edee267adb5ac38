package launch

// The built-in worlds. To remove one, delete its folder, its team, its line, and its name in team.BuiltInWorlds.
import (
	_ "teamtui/agents/world/minecraft" // registers itself
	_ "teamtui/agents/world/town"      // registers itself
	_ "teamtui/agents/world/werewolf"  // registers itself
)
