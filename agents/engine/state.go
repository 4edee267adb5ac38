package engine

import (
	"reflect"
	"time"

	"teamtui/agents/model"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/grant"
	"teamtui/exec/patch"
	"teamtui/exec/picture"
	"teamtui/exec/project"
	"teamtui/internal/phrase"
)

// State is the fold of a session's events. A moment is the Seq of an event: fields called ID,
// and Began, Done and Ended, hold the moment at which they were set. See package clone for the tags.
type State struct {
	Seq      int
	Team     *team.Team
	Title    string
	Rules    Rules
	Job      Job
	Accepted bool
	Delivery Delivery

	Steps    map[string]*Progress
	Roles    map[string]*Conversation
	Parts    map[reflect.Type]any // each kind's own state
	Gates    []Gate               // open, oldest first
	Handoffs []record.Handoff     `clone:"shared"` // passed, oldest first
	Runs     []*record.Run        `clone:"shared"` // oldest first
	Active   []int                // the runs that have not ended
	Entries  []Entry              `clone:"shared"` // what the panes show; within a branch it only grows
	Pictures []PictureFile        `clone:"shared"` // all that were given or taken

	Program string                   // the command that starts what was built
	Outside string                   // the same for the human's own terminal, if it differs
	Models  map[string]string        // by role, where the human switched it
	Granted map[string][]grant.Grant // by script, for this job

	Branch    int         // changes with each rewind, after which Entries and Runs are no longer those of before
	Timeline  []Point     `clone:"shared"` // where the work can be rewound to, oldest first
	Abandoned []Point     `clone:"shared"` // the same, on branches that a rewind left
	Actions   []Action    `clone:"shared"` // what the team did to the files, oldest first
	Restoring *patch.Span // of a rewind that is not on disk yet

	Files       map[string]File   `clone:"shared"` // those that the team wrote
	Known       map[string]string `clone:"shared"` // contents as the team last wrote them or was shown them
	Unwatched   map[string]bool   `clone:"shared"` // results and saved documents, which make no evidence stale
	Fingerprint string            // of the workspace, when last observed

	sharing *sharing
}

// Job is one request and the work on it. Its ID is 0 before the first request.
type Job struct {
	ID       int
	Request  string
	Direct   string // the one step asked for with @role; "" when the whole flow runs
	Attached []reply.File
	Overview *Overview // nil until the workspace has been surveyed
	Answered bool      // it was a question, and counts as accepted since its answer
	Previous int       // the ID of the job before it

	Pictures    []picture.Picture `clone:"shared"` // that the request attaches
	Screenshots []Shot            `clone:"shared"` // the last of what was built, oldest first
	References  []Shot            `clone:"shared"` // the same, of sites that the human named
}

// Title is the request in one short line.
func (j Job) Title() string { return phrase.Title(j.Request) }

// Overview is what roles are told of the workspace at the start of a job.
type Overview struct {
	Text         string              `json:"text"`
	Named        string              `json:"named,omitempty"`    // the files that the request names or attaches
	FileMap      string              `json:"file_map,omitempty"` // the part of Text that lists the files
	Files        int                 `json:"files,omitempty"`
	Shown        map[string]string   `json:"shown,omitempty"`        // their contents
	Lessons      map[string][]string `json:"lessons,omitempty"`      // by role
	Data         []string            `json:"data,omitempty"`         // the files that were profiled
	NoKernel     bool                `json:"no_kernel,omitempty"`    // the team needs one, and it is not installed
	Toolbox      bool                `json:"toolbox,omitempty"`      // the user has one
	Pages        bool                `json:"pages,omitempty"`        // the workspace has some
	Browser      bool                `json:"browser,omitempty"`      // one is installed
	Search       bool                `json:"search,omitempty"`       // the user has set a search server
	Reaches      bool                `json:"reaches,omitempty"`      // in a review: commands can reach outside their copy
	Terse        []string            `json:"terse,omitempty"`        // the roles whose model is a small one
	Instructions string              `json:"instructions,omitempty"` // the part of Text that outlives a compaction
	Suites       []project.Suite     `json:"suites,omitempty"`       // read them with AllSuites
	Tools        []project.Tool      `json:"tools,omitempty"`        // read them with AllTools
	Manifests    []string            `json:"manifests,omitempty"`    // each go.mod, in a session from before Tools
	Tests        string              `json:"tests,omitempty"`        // the only suite, in a session from before Suites
}

// AllSuites lists the repository's own tests.
func (o *Overview) AllSuites() []project.Suite {
	if len(o.Suites) == 0 && o.Tests != "" {
		return []project.Suite{{Script: o.Tests}}
	}
	return o.Suites
}

// AllTools lists the repository's own linters, type checkers and formatters.
func (o *Overview) AllTools() []project.Tool {
	if len(o.Tools) == 0 && len(o.Manifests) > 0 {
		return []project.Tool{{Name: project.GoVet}}
	}
	return o.Tools
}

// Phase is what a step is doing.
type Phase string

// The phases of a step. A kind may add its own, with the hook Effect.
const (
	Idle      Phase = ""
	Calling   Phase = "calling"   // its role's model is answering
	Staging   Phase = "staging"   // the reply is being read against the workspace
	Waiting   Phase = "waiting"   // at a gate
	Writing   Phase = "writing"   // its approved files are being written
	Keeping   Phase = "keeping"   // what a command changed for the real project is being written
	Reverting Phase = "reverting" // the files are being taken back to an earlier attempt
	Running   Phase = "running"   // its approved commands run
	Joining   Phase = "joining"   // other steps do its parts
	Using     Phase = "using"     // its approved call of an MCP tool is being made
	Observing Phase = "observing" // the workspace is being compared with the evidence
)

// Writes reports whether the workspace is being changed.
func (p Phase) Writes() bool { return p == Writing || p == Keeping || p == Reverting }

// Progress is where one step stands.
type Progress struct {
	Phase   Phase
	Work    int           // names the effect that the phase waits for
	Halt    notice.Notice // why it does nothing until the human goes on
	Began   int
	Done    int
	Skipped bool

	Reruns   []RerunRequest
	Failures []string // signatures of what routes brought it since the human last spoke
	Replaced string   // the version of its document that last stood at its gate, unless that passed

	AnswerOnly bool           // it only answers a message, and an answer needs no gate
	Calls      int            // to the model, in this turn
	Tries      int            // at work that failed when it ran, in this turn
	Reminded   bool           // of something that its reply lacked, in this turn
	SentBack   int            // times in this turn
	Stalls     int            // replies in a row that stopped short
	Draft      record.Handoff `clone:"shared"`
	ToolCall   string         // the `run` call that Draft serves, if any
	Wrote      bool           // it has handed files on in this turn
	Compacted  bool           // for the call that it waits for
	Queue      []record.Run   // approved, and not yet over
	Keeping    []patch.Change
	Reversal   Reversal `clone:"shared"`
}

// IsHalted reports whether the step does nothing until the human goes on.
func (p *Progress) IsHalted() bool { return !p.Halt.IsZero() }

// IsAtRest reports whether the step neither works nor is about to.
func (p *Progress) IsAtRest() bool { return p.Phase == Idle && !p.IsHalted() && len(p.Reruns) == 0 }

// RerunRequest is why a step must run again. The zero one is a message from the human, which is in the role's inbox.
type RerunRequest struct {
	Why     string
	Handoff int // that a route sent
}

// Conversation is what one role has been told and has said. It grows only at its end, so providers can cache it.
type Conversation struct {
	Messages []model.Message   `clone:"shared"`
	Cut      bool              // the last reply ran into the output limit
	Inbox    []string          // the human's messages that it has not had yet
	Job      int               // the last job that it was told of
	Briefed  []string          // steps of that job whose prompt it has had
	Sent     []int             `clone:"shared"` // handoffs that it has had
	Read     map[string]string // contents that it read itself, where newer than State.Known
	Usage    model.Usage
	Elapsed  time.Duration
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
	TellEntry    EntryKind = "tell"    // what a world told some of its seats
	ResultEntry  EntryKind = "result"  // the end of a world
)

// Entry is one item of a pane. With no Role it concerns the whole team.
type Entry struct {
	ID        int           `json:"-"`
	Kind      EntryKind     `json:"kind"`
	Role      string        `json:"role,omitempty"`
	Step      string        `json:"step,omitempty"`
	Text      string        `json:"text,omitempty"`
	Reasoning string        `json:"reasoning,omitempty"`
	Notice    notice.Notice `json:"notice,omitzero"`   // in place of Text
	Private   bool          `json:"private,omitempty"` // a message for its role alone

	Pictures []picture.Picture `json:"pictures,omitempty"` // of the human's words, or of a tool's result
	World    *record.InWorld   `json:"world,omitempty"`
}

// AddEntry is for events.
func (s *State) AddEntry(entry Entry) {
	entry.ID, entry.Pictures = s.Seq, s.WithData(entry.Pictures)
	if entry.Kind == NoticeEntry && entry.Notice.IsZero() { // format 1 stored its words
		entry.Notice, entry.Text = notice.Plain(entry.Text), ""
	}
	s.Entries = append(s.Entries, entry)
}
