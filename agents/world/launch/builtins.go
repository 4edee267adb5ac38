package launch

// The built-in worlds. To remove one, delete its folder, its team and its line.
import (
	_ "teamtui/agents/world/minecraft" // registers itself
	_ "teamtui/agents/world/town"      // registers itself
	_ "teamtui/agents/world/werewolf"  // registers itself
)
