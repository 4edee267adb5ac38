package drive

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"teamtui/exec/grant"
	"teamtui/exec/script"
	"teamtui/internal/lazy"
	"teamtui/internal/phrase"
)

const (
	signalled = 128 // plus the signal is a shell's status
	// The message of a Python error may go on for so many lines.
	maxMessage = 20
)

// crash is the zero value where there was none.
type crash struct{ what, trace string }

// No pattern holds on to the start of a trace's first line, where a full-screen program may have left its last words.
var (
	pythonTrace = lazy.Regexp(`Traceback \(most recent call last\)|  File "[^"\n]+", line \d+\n`)
	pythonError = lazy.Regexp(`(?m)^[A-Za-z_][\w.]*(?:: .*)?$`)
	// ownCode is a frame that is not in the text of the command itself.
	ownCode = lazy.Regexp(`File "[^<]|\.py:\d+`)
	// uncaught has, for each runtime, what it prints only as it gives up. The group says why.
	uncaught = lazy.Regexp(strings.Join([]string{
		`((?:panic|fatal error): .*|Caught panic:\s+.*)\n(?s:.*?)goroutine \d+ [^\n]*\[running`,
		`(thread '.*'.* panicked at .*\n.*)`,
		`(?m:^(\w*(?:Error|Exception)\b.*)\n(?:.*\n){0,20}?\s+at (?s:.*)^Node\.js v\d)`,
		`(?m:^\s*\^\n+(.+)\n(?s:.*)^Node\.js v\d)`,
		`Unhandled exception\. (.*)`,
		`Fatal error: +(Uncaught .*)`,
		`\.rb:\d+:in .*?: (.* \([A-Z][\w:]*\))\n`,
	}, "|"))
	// outlived is an error that ends only one thread or one event.
	outlived = lazy.Regexp(`Exception in thread "[^"\n]*" (.*)\n\s+at |Exception in (?:Tkinter callback|thread .*:)\nTraceback .*\n(?: .*\n)+(.+)\n`)
	// unready is a program that lacks a package, a build or a display.
	unready = lazy.Regexp(`ModuleNotFoundError|Cannot find (?:module|package) |\(LoadError\)|NoClassDefFoundError|Could not find or load main class|` +
		`\.go:\d+:\d+: |error: could not compile|:\d+(?::\d+)?: (?:fatal )?error|error TS\d+|No rule to make target|Missing script|no Go files|` +
		`No available video device|no display name|(?i:could not|cannot|can't) (?:open|connect to) display|HeadlessException`)
)

func couldNotStart(command string, exitCode int, output string) bool {
	return exitCode != 0 && (script.FailedByItself(command, exitCode, output) || unready().MatchString(output))
}

// fatalIn finds the crash that ended a program. latest is the output since its last input.
func fatalIn(exitCode int, output, latest string) crash {
	// Any other signal is the user's or the system's.
	faults := []syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGABRT, syscall.SIGFPE, syscall.SIGILL, syscall.SIGTRAP}
	switch signal := syscall.Signal(exitCode - signalled); {
	case slices.Contains(faults, signal):
		return crash{what: fmt.Sprintf("killed by %s", unix.SignalName(signal))}
	case exitCode == 0, signal == syscall.SIGINT, signal == syscall.SIGQUIT:
		return crash{}
	}
	return cmp.Or(first(uncaught().FindStringSubmatchIndex(output), output), inPython(latest, maxMessage), inPython(output, 1))
}

func outlivedIn(output string) crash {
	return first(outlived().FindStringSubmatchIndex(output), output)
}

// first takes the group that matched.
func first(match []int, output string) crash {
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return crash{phrase.OneLine(output[match[i]:match[i+1]]), strings.TrimSpace(output[match[0]:])}
		}
	}
	return crash{}
}

// inPython takes the last trace, unless more than so many lines follow it: a program may log an error that it has caught.
func inPython(output string, mayFollow int) crash {
	starts := pythonTrace().FindAllStringIndex(output, -1)
	if len(starts) == 0 {
		return crash{}
	}
	trace := strings.TrimSpace(output[starts[len(starts)-1][0]:])
	at := pythonError().FindStringIndex(trace)
	if at == nil || strings.Count(trace[at[1]:], "\n") > mayFollow || !ownCode().MatchString(trace) || trace[at[0]:at[1]] == "KeyboardInterrupt" {
		return crash{}
	}
	return crash{trace[at[0]:at[1]], trace}
}

// comesOfSandbox reports a crash that the program's user would not have had.
func (c crash) comesOfSandbox() bool {
	return slices.ContainsFunc(grant.Suggest(c.trace), func(g grant.Grant) bool { return g.Kind == grant.Network })
}
