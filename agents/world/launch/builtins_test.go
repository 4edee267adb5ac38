package launch

import (
	"slices"
	"testing"

	"teamtui/agents/team"
	"teamtui/agents/world/builtin"
)

func TestEachWorldThatATeamMayNameIsBuiltIn(t *testing.T) {
	var names []string
	for _, entry := range builtin.All() {
		names = append(names, entry.Name)
	}
	if slices.Sort(names); !slices.Equal(names, team.BuiltInWorlds) {
		t.Errorf("built in: %v; in team files: %v", names, team.BuiltInWorlds)
	}
}
