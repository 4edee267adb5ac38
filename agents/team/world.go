package team

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"teamtui/agents/world"
	"teamtui/internal/locale"
	"teamtui/internal/yamlfile"
)

// BuiltInWorlds names them. Each has a built-in team of its name.
var BuiltInWorlds = []string{"minecraft", "town", "werewolf"}

var errUnknownWorld = locale.Errorf("unknown world")

// ownForm is a value that a file writes in a form of its own.
type ownForm interface {
	// read returns what was wanted if n is something else.
	read(n *yamlfile.Node) (wanted error)
	schema() object
}

// Program keeps the rules of a world: a built-in one, or a command.
type Program struct {
	Name string `json:"name,omitempty"`
	Run  string `json:"run,omitempty"`
}

func (p *Program) read(n *yamlfile.Node) error {
	if run := n.Get("run"); n.Shape == yamlfile.Scalar {
		p.Name = strings.ToLower(n.Text)
	} else if p.Run = run.Text; len(n.Items) != 1 || run.Shape != yamlfile.Scalar || strings.TrimSpace(p.Run) == "" {
		return locale.Errorf("the name of a built-in world, or {run: COMMAND}")
	}
	return nil
}

func (*Program) schema() object {
	run := object{"type": "object", "properties": object{"run": object{"type": "string"}}, "required": []string{"run"}, "additionalProperties": false}
	return object{"anyOf": []object{{"enum": BuiltInWorlds}, run}}
}

// Seating is how many seats each role has, in the order of the file.
type Seating []Share

// Share is one role's seats. With a Count of 0 the world names them.
type Share struct {
	Role  string `json:"role"`
	Count int    `json:"count"`
}

func (s *Seating) read(n *yamlfile.Node) error {
	wanted := locale.Errorf("roles, each with its number of seats, such as {player: 7}")
	if n.Shape != yamlfile.Mapping {
		return wanted
	}
	for _, item := range n.Items {
		count, err := strconv.Atoi(item.Text)
		if err != nil || count < 0 {
			return wanted
		}
		*s = append(*s, Share{item.Key, min(count, world.MaxSeats+1)})
	}
	return nil
}

func (*Seating) schema() object {
	return object{"type": "object", "additionalProperties": object{"type": "integer", "minimum": 0}}
}

// Names lists the seats, unless the world names them.
func (s Seating) Names() (seats []string) {
	for _, share := range s {
		for i := range share.Count {
			name := share.Role
			if share.Count > 1 {
				name += strconv.Itoa(i + 1)
			}
			seats = append(seats, name)
		}
	}
	return seats
}

// RoleAt is the role of the seat with that index. Seats that the world names are all one role's.
func (s Seating) RoleAt(index int) string {
	for _, share := range s {
		if index -= share.Count; index < 0 {
			return share.Role
		}
	}
	return s[0].Role
}

// Has reports whether a role has seats.
func (s Seating) Has(role string) bool {
	return slices.ContainsFunc(s, func(share Share) bool { return share.Role == role })
}

// Options are passed to a world as they are.
type Options struct{ json.RawMessage }

func (o *Options) read(n *yamlfile.Node) error {
	var values map[string]any
	if n.Shape == yamlfile.Mapping && n.Decode(&values) == nil {
		if data, err := json.Marshal(values); err == nil {
			o.RawMessage = data
			return nil
		}
	}
	return locale.Errorf("keys with values, such as `%s: …`", "rounds")
}

func (*Options) schema() object { return object{"type": "object"} }

// JSON is an object, even if there are none.
func (o Options) JSON() json.RawMessage {
	if len(o.RawMessage) == 0 {
		return json.RawMessage("{}")
	}
	return o.RawMessage
}

func (b *builder) checkWorld(step Step, at *yamlfile.Node) {
	if step.Kind != World {
		if step.Kind != Turn && !slices.Contains(kinds, string(step.Kind)) { // that mistake has been named
			return
		}
		for _, key := range []string{"world", "seats", "options"} {
			if at.Get(key).Shape != yamlfile.Blank {
				b.add(at.Get(key), locale.Errorf("`%s` is for a world; add `kind: world`, or take it out", key))
			}
		}
		return
	}
	if step.World == (Program{}) || len(step.Seats) == 0 {
		b.add(at, locale.Errorf("step %q needs `world` and `seats`, as in {world: werewolf, seats: {player: 7}}", step.Name))
		return
	}
	if step.World.Name != "" {
		b.oneOf(at.Get("world"), errUnknownWorld, step.World.Name, BuiltInWorlds)
	}
	for _, share := range step.Seats {
		seats := at.Get("seats").Get(share.Role)
		if b.oneOf(seats, errUnknownRole, share.Role, b.roleNames) && share.Count == 0 && len(step.Seats) > 1 {
			b.add(seats, locale.Errorf("with 0 the world names the seats, so they must all be one role's; give each role a number"))
		}
	}
	if seats := step.Seats.Names(); len(seats) > 0 {
		if err := world.CheckNames(seats); err != nil {
			b.add(at.Get("seats"), err)
		}
	}
}

func (s Step) worldFacts() (facts []string) {
	for _, share := range s.Seats {
		seats := locale.Count(share.Count, "seat")
		if share.Count == 0 {
			seats = locale.T("the seats that the world names")
		}
		facts = append(facts, locale.Name(share.Role)+locale.T(": ")+seats)
	}
	return facts
}
