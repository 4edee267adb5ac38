// Package game runs a program on a mineflayer bot, against a Minecraft-protocol server. For each try it starts
// the server from a snapshot and the bot beside it, each in a sandbox of its own and joined only by the game's
// connection. So any snapshot can be played from, and nothing runs between calls.
package game

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"strings"
	"time"

	"teamtui/agents/world/builtin"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
)

// Game is one land.
type Game struct {
	Host    builtin.Host
	Seed    int64
	Address string // of the user's own game, from ParseAddress, which then stands in for our server
}

// Sight is what the server says of the bot and its surroundings.
type Sight struct {
	// Snapshot holds the changed blocks, the inventory, the furnaces and the position. The user's own game has none.
	Snapshot  json.RawMessage `json:"snapshot,omitempty"`
	Position  [3]int          `json:"position"`
	Inventory map[string]int  `json:"inventory"`
	Nearby    map[string]int  `json:"nearby"` // the distance to the nearest block of each name
	// Above and Side are blocks' names, with the bot's feet in the middle: from above, and cut from west to east.
	Above [][]string `json:"above,omitempty"`
	Side  [][]string `json:"side,omitempty"`
}

// Program is what a bot runs.
type Program struct {
	Sources map[string]string // by name; each declares a function
	Call    string
	Limit   time.Duration // from when the bot has joined
}

// Ending says how a program ended.
type Ending int

// The endings.
const (
	Returned Ending = iota
	Failed          // it threw or exited
	TimedOut
)

// Outcome is that of a try. Only its Sight is beyond the program's power to forge.
type Outcome struct {
	Sight
	Ending Ending
	Output string
}

// Way is how an item is got on our server: by one of Mine, Craft and Smelt.
type Way struct {
	Mine  string         `json:"mine"` // a block
	Tool  string         `json:"tool"` // the weakest that mines it, if it needs one
	Craft map[string]int `json:"craft"`
	Makes int            `json:"makes"`
	Table bool           `json:"table"`
	Smelt string         `json:"smelt"`
}

// Catalog has every item of Minecraft, with nil for those that our land cannot give.
type Catalog map[string]*Way

type order struct {
	Seed     uint32            `json:"seed"`
	Snapshot json.RawMessage   `json:"snapshot"`
	HasBot   bool              `json:"hasBot"`
	Address  string            `json:"address,omitempty"`
	Sources  map[string]string `json:"sources,omitempty"`
	Call     string            `json:"call,omitempty"`
}

// The bot's first line, and its last if the program returns.
const joined, returned = "joined\n", "\nreturned\n"

const longestOutput = 1500 // bytes

// Catalog is the first thing to ask for, since it says if the packages are missing.
func (g Game) Catalog(ctx context.Context) (catalog Catalog, err error) {
	if !isInstalled(g.Host.Dirs) {
		return nil, locale.Errorf("the packages of the world minecraft are not in %s; go on, and approve their install", packagesFolder(g.Host.Dirs))
	}
	err = g.ask(ctx, "catalog.js", order{}, &catalog)
	return catalog, err
}

// Look gives the sight of our land's start, or of the user's own game as it is now.
func (g Game) Look(ctx context.Context) (sight Sight, err error) {
	if g.Address == "" {
		err = g.ask(ctx, "server/main.js", g.restoring(nil, false), &sight)
		return sight, err
	}
	connections, err := g.dial(ctx)
	if err == nil {
		err = g.ask(ctx, "bot/witness.js", order{Address: g.Address}, &sight, connections...)
	}
	return sight, err
}

// Try runs a program from a snapshot. Whatever the program does is no error.
func (g Game) Try(ctx context.Context, snapshot json.RawMessage, program Program) (outcome Outcome, err error) {
	if g.Address != "" {
		return g.tryInUsersGame(ctx, program)
	}
	serverEnd, botEnd, err := socketPair()
	if err != nil {
		return outcome, err
	}
	server, err := g.start("server/main.js", g.restoring(snapshot, true), serverEnd)
	if err != nil {
		botEnd.Close()
		return outcome, err
	}
	defer server.stop()
	outcome, err = g.run(ctx, program, botEnd)
	err = cmp.Or(server.answer(ctx, &outcome.Sight), err) // a server that died explains a bot that could not join
	return outcome, err
}

func (g Game) tryInUsersGame(ctx context.Context, program Program) (outcome Outcome, err error) {
	connections, err := g.dial(ctx)
	if err != nil {
		return outcome, err
	}
	if outcome, err = g.run(ctx, program, connections...); err == nil {
		outcome.Sight, err = g.Look(ctx)
	}
	return outcome, err
}

func (g Game) restoring(snapshot json.RawMessage, hasBot bool) order {
	return order{Seed: uint32(g.Seed ^ g.Seed>>32), Snapshot: snapshot, HasBot: hasBot}
}

func (g Game) ask(ctx context.Context, program string, question order, answer any, connections ...*os.File) error {
	p, err := g.start(program, question, connections...)
	if err != nil {
		return err
	}
	return p.answer(ctx, answer)
}

func (g Game) run(ctx context.Context, program Program, connections ...*os.File) (Outcome, error) {
	bot, err := g.start("bot/main.js", order{Address: g.Address, Sources: program.Sources, Call: program.Call}, connections...)
	if err != nil {
		return Outcome{}, err
	}
	limit := time.Duration(0)
	select {
	case <-bot.stdout.spoke:
		limit = program.Limit
	case <-bot.exited:
	case <-ctx.Done():
	case <-time.After(patience):
	}
	hasEnded := bot.endsWithin(ctx, limit)
	if ctx.Err() != nil || !strings.HasPrefix(string(bot.stdout.head), joined) {
		return Outcome{}, cmp.Or(ctx.Err(), bot.failure())
	}
	printed, hasReturned := strings.CutSuffix(strings.TrimPrefix(bot.stdout.String(), joined), returned)
	outcome := Outcome{Output: strings.TrimSpace(phrase.Excerpt(printed+bot.stderr.String(), longestOutput))}
	if !hasEnded && limit > 0 {
		outcome.Ending = TimedOut
	} else if !hasReturned {
		outcome.Ending = Failed
	}
	return outcome, nil
}
