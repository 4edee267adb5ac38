// Package minecraft is a world in which four seats teach a bot. The curriculum names an item to get; the coder
// writes the code, or skills reuses what got it before; the server's inventory judges; and the critic explains a
// failure. Code that worked is kept in the user's toolbox. Package game runs the server and the bot.
package minecraft

import (
	"context"
	"encoding/json"
	"slices"

	"teamtui/agents/toolbox"
	"teamtui/agents/world"
	"teamtui/agents/world/builtin"
	"teamtui/agents/world/minecraft/game"
	"teamtui/internal/locale"
)

// The seats.
const (
	curriculum = "curriculum"
	skills     = "skills"
	coder      = "coder"
	critic     = "critic"
)

func init() {
	builtin.Register(builtin.Entry{Name: "minecraft", Open: open, Install: game.Install, IsLive: true, Player: player})
}

type minecraft struct {
	host    builtin.Host
	catalog game.Catalog // the same for every seed
}

func open(host builtin.Host) builtin.World { return &minecraft{host: host} }

// Close has nothing to end, since no process outlives a Play.
func (*minecraft) Close() {}

func (m *minecraft) Play(ctx context.Context, request world.Request) (frame world.Frame, err error) {
	t := turn{request: request, words: words(request.Language), library: library{toolbox.OpenSkills(m.host.Dirs)}}
	if !slices.Equal(slices.Sorted(slices.Values(request.Seats)), []string{coder, critic, curriculum, skills}) {
		return frame, locale.Errorf("the world minecraft has four seats; write `seats: {curriculum: 1, skills: 1, coder: 1, critic: 1}`")
	}
	if t.options, err = parseOptions(request.Options); err != nil {
		return frame, err
	}
	t.game = game.Game{Host: m.host, Seed: request.Seed, Address: t.options.address}
	if m.catalog == nil {
		if m.catalog, err = t.game.Catalog(ctx); err != nil {
			return frame, err
		}
	}
	t.catalog = m.catalog
	if request.IsFirst() {
		err = t.begin(ctx)
	} else if err = json.Unmarshal(request.State, &t.state); err == nil {
		err = t.take(ctx)
	}
	if err != nil {
		return frame, err
	}
	known, err := t.library.all()
	t.frame.State, t.frame.View = world.JSON(t.state), draw(t.state, t.options.rounds, known, t.words)
	return t.frame, err
}
