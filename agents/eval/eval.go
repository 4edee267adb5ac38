package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"teamtui/agents/team"
	"teamtui/exec/sandbox"
	"teamtui/exec/script"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
)

// MaxOutages is how many attempts in a row may end without a result before an entrant's others are left for later.
const MaxOutages = 3

// DefaultMaxTokens fits a turn of 250 calls at a server that reports no caching, where each call counts its whole prompt.
const DefaultMaxTokens = 10_000_000

// Entrant is a team or, with a nil Team, the bare call.
type Entrant struct {
	Name string
	Team *team.Team
	// Unasked marks a baseline that the user did not name. The eval is complete without it.
	Unasked bool `json:"-"`
}

// Eval is one comparison. The caller has checked Settings.Ready.
type Eval struct {
	Settings settings.Settings
	Source   string // the file or folder of the tasks
	Tasks    []Task
	Entrants []Entrant
	Limits
}

// Limits say how attempts are made.
type Limits struct {
	Jobs                  int           // attempts at once
	MaxTokens             int           // uncached, in one attempt
	Timeout               time.Duration // of one attempt, without its hidden test
	Network, AllowExposed bool
	Fresh                 bool   // forget the results of an interrupted run
	Keep                  string // a folder in which each attempt's workspace and session stay
}

// Progress tells of an attempt that has ended.
type Progress struct {
	Task, Entrant string
	Result        Result
	Err           error // why it has no result
	Resumed       bool  // the result is from an interrupted run
	Done, Total   int
}

// run is an Eval in progress. Its mutex guards all that changes, and keeps reports in order.
type run struct {
	*Eval
	sync.Mutex
	report   func(Progress)
	journals [][]Journal[Result] // by entrant, then task
	results  [][]*Result
	outages  []int // in a row, by entrant
	done     int
}

// Run makes every attempt that has no result yet, task by task, and scores the entrants on what they all
// finished, even if ctx ends. Results are kept until a run is complete. An error means that nothing was tried.
func (e *Eval) Run(ctx context.Context, report func(Progress)) (Standings, error) {
	scratch, err := os.MkdirTemp("", "teamtui-eval-")
	if err != nil {
		return Standings{}, err
	}
	defer sandbox.Remove(scratch)
	first, err := e.prepare(ctx, scratch)
	if err != nil {
		return Standings{}, err
	}
	r := e.resume(report)
	var workers sync.WaitGroup
	slots := make(chan struct{}, e.Jobs)
	for t, task := range e.Tasks {
		for i, entrant := range e.Entrants {
			if slots <- struct{}{}; ctx.Err() != nil || !r.isDue(i, t) {
				<-slots
				continue
			}
			workers.Go(func() {
				defer func() { <-slots }()
				if result, err := e.attempt(ctx, task, entrant, first, cmp.Or(e.Keep, scratch)); ctx.Err() == nil {
					r.record(i, t, result, err)
				}
			})
		}
	}
	workers.Wait()
	standings := rank(e.Entrants, r.results)
	if standings.Complete {
		for _, j := range slices.Concat(r.journals...) {
			j.Forget()
		}
	}
	return standings, nil
}

// prepare proves that hidden tests can run, before anything is paid for. Every attempt starts from this site's cache.
func (e *Eval) prepare(ctx context.Context, scratch string) (*site, error) {
	if e.Keep != "" {
		if err := os.MkdirAll(e.Keep, 0o755); err != nil {
			return nil, fmt.Errorf("--keep: %w", err)
		}
	}
	s, err := e.newSite(scratch)
	if err != nil {
		return nil, err
	}
	if exposed := s.sandbox.Exposed(sandbox.Spec{Network: e.Network}); len(exposed) > 0 && !e.AllowExposed {
		return nil, errors.New("this machine cannot keep all of the sandbox's promises. " + strings.Join(exposed, " ") + " To go on all the same, give --allow-exposed")
	}
	result, err := s.run(ctx, e.probe(), e.Timeout+time.Minute)
	if err == nil && result.ExitCode != 0 {
		err = locale.Errorf("a hidden test cannot run in the sandbox (%s); install its program, or mend the task's `test`", lastLine(result.Text))
	}
	return s, err
}

// probe is a script that fails if a test starts with a program that is missing, and that no team could install.
func (e *Eval) probe() string {
	lines := []string{"true"}
	program := regexp.MustCompile(`^([^\s/=$\x60(){}"'\\#;|&<>]+)(?:\s|$)`)
	for _, task := range e.Tasks {
		line := "true"
		if pythonScript(task.Test) != "" {
			line = "python3 -c pass"
		} else if match := program.FindStringSubmatch(task.Test); match != nil && !e.Network {
			line = "type " + script.Quote(match[1])
		}
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func (e *Eval) resume(report func(Progress)) *run {
	r := &run{Eval: e, report: report, outages: make([]int, len(e.Entrants))}
	for i, entrant := range e.Entrants {
		r.journals, r.results = append(r.journals, nil), append(r.results, make([]*Result, len(e.Tasks)))
		for t, task := range e.Tasks {
			j := JournalOf[Result](e.Settings, task, entrant, e.MaxTokens, e.Network)
			if r.journals[i] = append(r.journals[i], j); e.Fresh {
				j.Forget()
			}
			if result := j.Read(); result != nil && (result.Cap != timeCap || result.Elapsed >= e.Timeout) {
				r.results[i][t] = result
				r.tell(i, t, Progress{Result: *result, Resumed: true})
			}
		}
	}
	return r
}

func (r *run) isDue(entrant, task int) bool {
	r.Lock()
	defer r.Unlock()
	return r.results[entrant][task] == nil && r.outages[entrant] < MaxOutages
}

func (r *run) record(entrant, task int, result Result, err error) {
	r.Lock()
	defer r.Unlock()
	if err == nil {
		err = r.journals[entrant][task].Write(result)
	}
	if r.outages[entrant]++; err == nil {
		r.results[entrant][task], r.outages[entrant] = &result, 0
	}
	r.tell(entrant, task, Progress{Result: result, Err: err})
}

func (r *run) tell(entrant, task int, p Progress) {
	r.done++
	p.Task, p.Entrant, p.Done, p.Total = r.Tasks[task].ID, r.Entrants[entrant].Name, r.done, len(r.Tasks)*len(r.Entrants)
	r.report(p)
}
