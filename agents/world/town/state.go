package town

import (
	"math/rand/v2"

	"teamtui/agents/world"
	"teamtui/agents/world/town/plan"
	"teamtui/agents/world/town/townfile"
)

// state is stored with every frame, hence the short keys. A resident is referred to by the order of the seats.
type state struct {
	Language string `json:"language,omitempty"`
	From     int    `json:"from"`
	Until    int    `json:"until"`
	Days     int    `json:"days"`

	Day           int        `json:"day"`
	Now           int        `json:"now"`
	HaveWalked    bool       `json:"walked,omitempty"` // to where they are now
	HaveMet       bool       `json:"met,omitempty"`    // there
	Residents     []resident `json:"residents"`
	Circles       []circle   `json:"circles,omitempty"`
	Conversations int        `json:"conversations,omitempty"`
	Moves         int        `json:"moves,omitempty"`
	Whispered     []fact     `json:"whispered,omitempty"`
	Tellings      []telling  `json:"tellings,omitempty"`
}

// occasion is why a resident is asked.
type occasion string

const (
	dawn       occasion = "dawn"
	whisper    occasion = "whisper"
	news       occasion = "news"
	reflection occasion = "reflection"
	idleness   occasion = "idle" // only the human's
	speech     occasion = "speech"
)

type resident struct {
	Place int         `json:"p"`
	Doing string      `json:"d,omitempty"`
	Plan  []plan.Step `json:"plan,omitempty"` // what is still to come

	Due   occasion `json:"due,omitempty"`
	Asked occasion `json:"asked,omitempty"` // in the last frame
	Asks  int      `json:"asks,omitempty"`  // today, of which
	Lines int      `json:"lines,omitempty"` // so many to speak

	Weight  int         `json:"w,omitempty"`    // the importance of all that was heard since the last thought
	NewsAt  int         `json:"news,omitempty"` // when they last learnt a fact, today
	MetAt   map[int]int `json:"met,omitempty"`  // when they last talked with each other resident, if lately
	MovedAt int         `json:"at,omitempty"`   // when they were last asked
}

// circle is a conversation. Only its members hear it.
type circle struct {
	Members []int `json:"members"`
	Turns   []int `json:"turns"` // who is still to speak
	Last    int   `json:"last"`  // who spoke last, or nobody
}

const nobody = -1

// day is one frame in the making.
type day struct {
	*state
	*source
	seats []string
	cast  []townfile.Resident
	human int // or nobody

	dice     *rand.Rand
	frame    *world.Frame
	needsMap bool
}
