package doctor

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/charmbracelet/x/ansi"

	"teamtui/exec/secret"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
)

type status string

const (
	good    status = "ok"
	warning status = "warning" // teamtui works, but not for everything
	problem status = "problem"
	skipped status = "skipped"
)

// A finding is one line of the report, and of its JSON.
type finding struct {
	Area   string `json:"area"`
	Name   string `json:"name"`
	Status status `json:"status"`
	Detail string `json:"detail"`
	Source string `json:"source,omitempty"`
	Remedy string `json:"remedy,omitempty"`
	// Commands carry out the remedy.
	Commands string `json:"commands,omitempty"`
}

type report struct {
	Options
	secrets *secret.Vault
	area    string
	count   map[status]int
}

func (r *report) printf(format string, args ...any) {
	if !r.JSON {
		fmt.Fprintf(r.Out, format, args...)
	}
}

func (r *report) begin() {
	r.count = map[status]int{}
	r.printf("teamtui %s · %s\n", r.Version, visible.Line(r.Workspace))
}

func (r *report) open(area, title string) {
	r.area = area
	r.printf("\n%s\n", title)
}

func (r *report) add(f finding) {
	const nameWidth = 17
	f.Area = r.area
	r.count[f.Status]++
	// A key may have been pasted in the place of any other value.
	r.secrets.MaskAll(&f.Name, &f.Detail, &f.Source, &f.Remedy)
	if r.JSON {
		_ = visible.WriteJSON(r.Out, f) // A reader that has left needs no report.
		return
	}
	mark := map[status]string{good: "✓", warning: "!", problem: "✗", skipped: "-"}[f.Status]
	name, detail := visible.Line(locale.Name(f.Name)), f.Detail
	if f.Source != "" {
		detail += "  ← " + f.Source
	}
	r.hang("  "+mark+" "+name+paint.Spaces(max(nameWidth-ansi.StringWidth(name), 1)), detail)
	if f.Remedy != "" {
		r.hang("    → ", f.Remedy)
	}
	if f.Commands != "" {
		r.printf("\n%s\n\n", visible.Text(f.Commands)) // neither indented nor wrapped, so that they can be pasted
	}
}

func (r *report) hang(lead, text string) {
	r.printf("%s\n", paint.Beside(lead, visible.Text(text), r.Width))
}

// fail adds a problem for each error that err joins.
func (r *report) fail(name string, err error, remedy string) {
	if joined, is := err.(interface{ Unwrap() []error }); is {
		for _, each := range joined.Unwrap() {
			r.fail(name, each, remedy)
		}
	} else if err != nil {
		remedy = cmp.Or(remedy, locale.T("Mend that, and run `teamtui doctor` again."))
		r.add(finding{Name: name, Status: problem, Detail: locale.Explain(err), Remedy: remedy})
	}
}

func (r *report) end() {
	if r.count[problem] == 0 {
		r.printf("\n%s\n", locale.F("Ready to work, with %s.", locale.Count(r.count[warning], "warning")))
	} else {
		r.printf("\n%s\n", locale.F("Found %s and %s.", locale.Count(r.count[problem], "problem"), locale.Count(r.count[warning], "warning")))
	}
}

// await runs work, and on a terminal shows how long it has taken.
func (r *report) await(label string, work func()) {
	if r.JSON || r.Width == 0 {
		work()
		return
	}
	done, started := make(chan struct{}), time.Now()
	go func() {
		defer close(done)
		work()
	}()
	for {
		r.printf("\r  ● %s", locale.F("%s… %d s", visible.Line(label), int(time.Since(started).Seconds())))
		select {
		case <-done:
			_, _ = io.WriteString(r.Out, "\r"+ansi.EraseEntireLine)
			return
		case <-time.After(time.Second):
		}
	}
}
