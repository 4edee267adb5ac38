package harness

import (
	"os"
	"path"
	"slices"
	"strings"
	"unicode"

	"teamtui/exec/verdict"
)

// The runners whose reports are read here, as hooks/run.sh and the user call them.
const (
	goRunner    = "go test"
	cargoRunner = "cargo test"
	ctestRunner = "ctest"
	batsRunner  = "bats"
	junitRunner = "JUnit"
	tapRunner   = "TAP"
)

// maxFound is the number of bytes that are read of all the reports in a copy.
const maxFound = 4 * maxReport

// readOwnReports reads those that runners wrote into the check's folder.
func (l *log) readOwnReports(folder *os.Root) {
	left := int64(maxFound)
	for _, r := range l.reports {
		if r.file == "" {
			continue
		}
		text, whole := readFile(folder, r.file, min(left, maxReport))
		left -= int64(len(text))
		r.partial = r.partial || !whole && text != ""
		switch r.runner {
		case goRunner:
			l.readGo(r, text)
		case cargoRunner:
			l.readCargo(r, text)
		case ctestRunner:
			l.readCTest(r, text)
		case batsRunner:
			l.readBats(r, text)
		}
	}
}

// Search takes the reports among the files that the check wrote in its copy.
func (h *Harness) Search(files *os.Root, written []string) {
	const head = 2 << 10
	left := int64(maxFound)
	for _, name := range written {
		isLog := strings.HasSuffix(name, ctestLog)
		if !isLog && path.Ext(name) != ".xml" {
			continue
		}
		if start, _ := readFile(files, name, head); !isLog && !strings.Contains(start, "<testsuite") {
			continue
		}
		text, whole := readFile(files, name, min(left, maxReport))
		left -= int64(len(text))
		r := report{runner: ctestRunner, ended: true, partial: !whole}
		if isLog {
			r.tests = readCTestLog(text)
		} else {
			r.runner = junitRunner
			h.check.readJUnit(&r, name, text)
		}
		h.found = append(h.found, r)
	}
}

func fallbackReports(folder *os.Root) []report {
	text, whole := readFile(folder, "pytest.xml", maxReport)
	if text == "" {
		return nil
	}
	r := report{runner: "pytest", ended: true, partial: !whole}
	Check{Read: func(string) (string, bool) { return "", false }}.readJUnit(&r, "", text)
	return []report{r}
}

// addUnaided adds the reports of runners that have no hook, and the TAP in the output. A project may
// have a hooked runner write one of these too, which then repeats what is known.
func (l *log) addUnaided(found []report) {
	found = append(found, readTAP(l.output)...)
	if len(found) == 0 {
		return
	}
	names, known := l.groups, map[string]bool{}
	for _, r := range l.reports {
		for _, test := range r.tests {
			names = append(names, test.Name)
		}
	}
	for _, name := range names {
		for words := wordsOf(name); len(words) > 0; words = words[1:] {
			known[strings.Join(words, "")] = true
		}
	}
	hooked := slices.ContainsFunc(l.reports, func(r *report) bool { return r.runner != junitRunner })
	for _, r := range found {
		repeats := 0
		for _, test := range r.tests {
			if known[strings.Join(wordsOf(titleOf(test.Name)), "")] {
				repeats++
			}
		}
		if hooked && 2*repeats >= len(r.tests) {
			continue
		}
		if r.runner == ctestRunner {
			l.explainCTest(r.tests)
		}
		r.step = l.step
		l.reports = append(l.reports, &r)
	}
}

// titleOf returns the end of a name, on which the reports of one test agree.
func titleOf(name string) string {
	name = strings.TrimSuffix(name, ".js")
	return name[strings.LastIndexAny(name, ".>")+1:]
}

func wordsOf(name string) []string {
	const longest = 24
	words := strings.FieldsFunc(strings.TrimSuffix(name, ".js"), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	return words[max(0, len(words)-longest):]
}

func failedTest(name string, cause verdict.Cause, message string) verdict.Test {
	return verdict.Test{Name: name, Status: verdict.Failed, Cause: cause, Message: message}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}
