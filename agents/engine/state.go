// Package engine decides what a team does next. It has no clock, disk, network
// or goroutine.
//
// Step turns an input into events and a new State. The caller stores the
// events, then performs whatever Effects lists for that state, and gives each
// result back as an input. Folding the stored events with Apply gives the same
// state, and so the same effects: that is all there is to resuming.
//
// Events record what was decided and applying one decides nothing, so an old
// log means the same to a later engine. A State that Step returned is never
// changed again, and any goroutine may read it.
package engine

import (
	"slices"
	"sync/atomic"
	"time"

	"teamtui/agents/model"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/grant"
	"teamtui/exec/patch"
)

// State is the fold of a session's events. Fields called ID, and the moments
// Began, Done and Ended, are the Seq of the event that set them.
type State struct {
	Seq      int
	Team     *team.Team
	Title    string
	Rules    Rules
	Job      Job
	Accepted bool
	Delivery Delivery
	Ahead    Ahead

	Steps    map[string]*Progress
	Roles    map[string]*Conversation
	Gates    []Gate    // open, oldest first
	Handoffs []Handoff // passed, oldest first
	Runs     []*Run    // oldest first
	Entries  []Entry   // what the panes show; within a branch it only grows

	Criteria     []reply.Criterion
	Checks       []Check
	Program      string // the command that starts what was built
	EarlierCells []Cell // of earlier jobs, which this one builds on
	Notebook     string // where the cells are saved
	Servers      []Server

	Models  map[string]string        // by role, where the human switched it
	Granted map[string][]grant.Grant // by script, for this job

	Branch    int         // changes with each rewind, after which Entries and Runs are no longer those of before
	Timeline  []Point     // where the work can be rewound to, oldest first
	Abandoned []Point     // the same, on branches that a rewind left
	Actions   []Action    // what the team did to the files, oldest first
	Restoring *patch.Span // of a rewind that is not on disk yet

	Files       map[string]File   // those that the team wrote
	Known       map[string]string // contents as the team last wrote them or was shown them
	Unwatched   map[string]bool   // results and saved documents, which make no evidence stale
	Fingerprint string            // of the workspace, when last observed

	active    []int        // the runs that have not ended
	plotted   []string     // where cells have saved their plots
	shared    part         // with the state before it
	roomTaken *atomic.Bool // by a later state, at the end of its lists
}

// Job is one request and the work on it. Its ID is 0 before the first request.
type Job struct {
	ID       int
	Request  string
	Direct   string // the one step asked for with @role; "" when the whole flow runs
	Attached []reply.File
	Parallel int       // tasks at once, if the provider has pushed back
	Overview *Overview // nil until the workspace has been surveyed
}

// Delivery is the accepted work for the next commit, of one job or several, or else the work in the last commit.
type Delivery struct {
	From, To int // moments
	Subject  string
	Commit   string // once it is in git
}

// Title is the request in one short line.
func (j Job) Title() string { return titleOf(j.Request) }

// Overview is what roles are told of the workspace at the start of a job.
type Overview struct {
	Text         string              `json:"text"`
	Files        int                 `json:"files,omitempty"`
	Shown        map[string]string   `json:"shown,omitempty"`        // contents that Text includes
	Lessons      map[string][]string `json:"lessons,omitempty"`      // by role
	Data         []string            `json:"data,omitempty"`         // the files that were profiled
	NoKernel     bool                `json:"no_kernel,omitempty"`    // the team needs one, and it is not installed
	Toolbox      bool                `json:"toolbox,omitempty"`      // the user has one
	Instructions string              `json:"instructions,omitempty"` // the part of Text that outlives a compaction
	Manifests    []string            `json:"manifests,omitempty"`    // such as go.mod, which say what tools apply
	Tests        string              `json:"tests,omitempty"`        // the command that runs the repository's own tests
}

// Phase is what a step is doing.
type Phase string

// The phases of a step.
const (
	Idle        Phase = ""
	Calling     Phase = "calling"     // its role's model is answering
	Staging     Phase = "staging"     // the reply is being read against the workspace
	Waiting     Phase = "waiting"     // at a gate
	Writing     Phase = "writing"     // its approved files are being written
	Keeping     Phase = "keeping"     // what a command changed for the real project is being written
	Running     Phase = "running"     // its approved commands run
	Joining     Phase = "joining"     // its tasks are being done
	Using       Phase = "using"       // its approved call of an MCP tool is being made
	Remembering Phase = "remembering" // its approved lessons are being kept
	Observing   Phase = "observing"   // the workspace is being compared with the evidence
)

func (p Phase) writes() bool { return p == Writing || p == Keeping }

// Progress is where one step stands.
type Progress struct {
	Phase   Phase
	Work    int    // names the effect that the phase waits for
	Halt    string // why it does nothing until the human goes on
	Began   int
	Done    int
	Skipped bool

	Summons  []Summons
	Failures []string // signatures of what routes brought it since the human last spoke

	Aside     bool  // it only answers a message, and an answer needs no gate
	Calls     int   // to the model, in this turn
	Tries     int   // cells that failed, in this turn
	Cells     []int // the runs of its good cells
	Reminded  bool  // of something that its reply lacked, in this turn
	SentBack  int   // times in this turn
	Draft     Handoff
	ToolCall  string // the `run` call that Draft serves, if any
	Wrote     bool   // it has handed files on in this turn
	Compacted bool   // for the call that it waits for
	Queue     []Run  // approved, and not yet over
	Keeping   []patch.Change
}

// Summons is why a step must run again. The zero one is a message from the human, which is in the role's inbox.
type Summons struct {
	Why     string
	Handoff int // that a route sent
}

// Conversation is what one role has been told and has said. It grows only at its end, so providers can cache it.
type Conversation struct {
	Messages  []model.Message
	Cut       bool              // the last reply ran into the output limit
	Inbox     []string          // the human's messages that it has not had yet
	Job       int               // the last job that it was told of
	Briefed   []string          // steps of that job whose prompt it has had
	Sent      []int             // handoffs that it has had
	Read      map[string]string // contents that it read itself, where newer than State.Known
	Compacted bool
	Usage     model.Usage
	Elapsed   time.Duration
}

// File is a file that the team wrote.
type File struct {
	patch.Change        // from before the job to the latest content
	Handoff      int    // that wrote it last
	Role         string // that wrote it last
	Keeper       string // the only role that may change it, if any
}

// EntryKind is what an Entry holds.
type EntryKind string

// The kinds of entry.
const (
	HumanEntry   EntryKind = "human"   // a request, a message or a reason
	ReplyEntry   EntryKind = "reply"   // a finished reply
	PartialEntry EntryKind = "partial" // what had streamed when a turn was stopped
	ToolEntry    EntryKind = "tool"    // one line for a tool call
	NoticeEntry  EntryKind = "notice"  // teamtui's own words
)

// Entry is one item of a pane. With no Role it concerns the whole team.
type Entry struct {
	ID        int       `json:"-"`
	Kind      EntryKind `json:"kind"`
	Role      string    `json:"role,omitempty"`
	Step      string    `json:"step,omitempty"`
	Text      string    `json:"text,omitempty"`
	Reasoning string    `json:"reasoning,omitempty"`
	Private   bool      `json:"private,omitempty"` // a message for its role alone
}

func (s *State) addEntry(entry Entry) {
	entry.ID = s.Seq
	s.Entries = append(s.Entries, entry)
}

// EntriesSince lists those added at a moment or after it.
func (s *State) EntriesSince(seq int) []Entry {
	first, _ := slices.BinarySearchFunc(s.Entries, seq, func(entry Entry, id int) int { return entry.ID - id })
	return s.Entries[first:]
}
