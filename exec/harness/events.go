package harness

import (
	"io"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"teamtui/exec/verdict"
)

const (
	// eventsFile has a line for each event, with tabs between its fields:
	//
	//	root    PATH                     where the command finds the workspace
	//	step    N                        the shell begins a step
	//	begin   RUN RUNNER
	//	start   RUN FILE NAME            NAME is what follows the file in a test's name
	//	test    RUN FILE NAME STATUS KIND MESSAGE FRAME...
	//	script  RUN FILE NAME STATUS KIND MESSAGE FRAME...   a file that ran and had no named test
	//	report  RUN FILE FOLDER          the runner writes a report of its own, and works in FOLDER
	//	path    RUN PATH                 one of its arguments
	//	end     RUN STOPPED
	//	died    KIND MESSAGE FRAME...    an uncaught exception
	//	exit    STATUS FRAME...          a call to exit
	eventsFile = "events"

	maxReport  = 64 << 20 // bytes of the events, and of each report
	maxTests   = 200_000
	maxMessage = 300 // letters of a name or a message
)

// report is the results of one call of a runner.
type report struct {
	runner  string
	step    int
	tests   []verdict.Test
	running []verdict.Test // begun, and without a result
	ended   bool
	partial bool

	file, folder string   // of a report that the runner writes itself
	paths        []string // its arguments
}

func (r *report) has(status verdict.Status) bool {
	return slices.ContainsFunc(r.tests, func(t verdict.Test) bool { return t.Status == status })
}

// death is a program's bad end, in a step.
type death struct {
	step    int
	cause   verdict.Cause
	message string
}

// log is what the events tell.
type log struct {
	Check
	output  string
	root    string
	step    int
	reports []*report
	byID    map[string]*report
	deaths  []death
	since   map[*report]int // how many deaths came before its latest test
	quit    *death          // code under test exited with 0 beneath a test
	quitIn  []string        // the files in whose run it did
	groups  []string        // the names of suites, which other reports may count as tests
	partial bool
}

// readFile returns the start of a regular file, and whether that is all of it.
func readFile(root *os.Root, name string, limit int64) (text string, whole bool) {
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	var content strings.Builder
	content.Grow(int(min(info.Size(), limit)))
	_, err = io.Copy(&content, io.LimitReader(file, limit))
	return content.String(), err == nil && info.Size() <= limit
}

func (l *log) readEvents(events string) {
	l.byID, l.since = map[string]*report{}, map[*report]int{}
	for line := range strings.Lines(events) {
		if line, isWhole := strings.CutSuffix(line, "\n"); isWhole {
			l.apply(strings.Split(line, "\t"))
		}
	}
}

func (l *log) apply(fields []string) {
	from := func(i int) []string { return fields[min(i, len(fields)):] }
	field := func(i int) string { return strings.Join(from(i)[:min(1, len(from(i)))], "") }
	switch r := l.byID[field(1)]; {
	case field(0) == "root" && l.root == "":
		l.root = field(1)
	case field(0) == "step":
		l.step, _ = strconv.Atoi(field(1))
	case field(0) == "begin":
		r = &report{runner: field(2), step: l.step}
		l.byID[field(1)], l.reports = r, append(l.reports, r)
	case field(0) == "died":
		l.deaths = append(l.deaths, death{l.step, l.causeOf(field(1), "", from(3)), field(2)})
	case field(0) == "exit":
		l.noteExit(field(1) != "0", from(2))
	case r == nil:
	case field(0) == "start":
		r.running, l.since[r] = append(r.running, l.testAt(field(2), field(3))), len(l.deaths)
	case field(0) == "test" || field(0) == "script":
		test := l.testAt(field(2), field(3))
		test.Status, test.Message, test.Script = verdict.Status(field(4)), field(6), field(0) == "script"
		if test.Status == verdict.Failed {
			test.Cause = l.causeOf(field(5), test.File, from(7))
		}
		if test.Script && slices.Contains(l.quitIn, test.File) {
			test.Status, test.Cause, test.Message = verdict.Failed, l.quit.cause, l.quit.message
		}
		l.addResult(r, test)
	case field(0) == "report":
		r.file, r.folder = field(2), l.relative(field(3))
	case field(0) == "path":
		r.paths = append(r.paths, field(2))
	case field(0) == "end":
		r.ended, r.partial = true, field(2) != ""
	}
}

func (l *log) addResult(r *report, test verdict.Test) {
	const overlapping = 1000 // tests at once; the bound keeps a bad file from taking quadratic time
	recent := max(0, len(r.running)-overlapping)
	if at := slices.IndexFunc(r.running[recent:], func(t verdict.Test) bool { return t.Name == test.Name }); at >= 0 {
		r.running = slices.Delete(r.running, recent+at, recent+at+1)
	}
	// An assertion about a program that the test started shows nothing if that program did not load.
	if test.Cause != "" && len(l.deaths) > l.since[r] && l.deaths[len(l.deaths)-1].cause == verdict.SetUp {
		test.Cause = verdict.SetUp
	}
	if test.Status == verdict.Passed || test.Status == verdict.Failed || test.Status == verdict.Skipped {
		r.tests = append(r.tests, test)
	} else {
		l.groups = append(l.groups, test.Name)
	}
}

func (l *log) testAt(file, name string) verdict.Test {
	inside := l.relative(file)
	if inside == "" && file != "" {
		name = path.Base(file) + name
	} else if file == "" {
		name = strings.TrimPrefix(strings.TrimPrefix(name, "::"), " > ")
	}
	return verdict.Test{Name: inside + name, File: inside}
}

// relative returns a path of the command's as one in the workspace, or "" if it lies outside.
func (l *log) relative(absolute string) string {
	if absolute = path.Clean(absolute); absolute == l.root {
		return "."
	}
	if inside, ok := strings.CutPrefix(absolute, l.root+"/"); ok {
		return inside
	}
	return ""
}
