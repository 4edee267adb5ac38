// Command bench has teamtui, MetaGPT and AG2 deliver the same programs from one scripted
// model, and prints what each spent. A run counts only if its files arrive whole and their
// tests pass. The peers are installed apart from this module; docs/speed.md says how.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// entrant is a tool and where it is installed.
type entrant struct {
	tool
	executable string
}

func main() {
	var entrants []entrant
	for _, t := range []tool{teamtui, metagpt, ag2} {
		usage := "`path` of the teamtui binary"
		if t.driver != "" {
			usage = "`path` of the Python that has " + t.name
		}
		flag.Func(strings.ToLower(t.name), usage, func(path string) error {
			path, err := filepath.Abs(path)
			entrants = append(entrants, entrant{t, path})
			return err
		})
	}
	var at pace
	flag.DurationVar(&at.latency, "latency", 500*time.Millisecond, "the model's time to its first token")
	flag.IntVar(&at.tokensPerSecond, "rate", 100, "the model's tokens a second, or 0 for all at once")
	sizes := flag.String("files", "1,5,20", "the programs' numbers of source files")
	flag.Parse()
	if err := compare(entrants, *sizes, at); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func compare(entrants []entrant, sizes string, at pace) error {
	if len(entrants) == 0 {
		return errors.New("nothing to measure; give -teamtui, -metagpt or -ag2")
	}
	fmt.Println("| Files | Tool | Calls | Sent | Uncached | Received | Work (s) | Start-up (s) |\n| ---: | --- | ---: | ---: | ---: | ---: | ---: | ---: |")
	for size := range strings.SplitSeq(sizes, ",") {
		files, err := strconv.Atoi(size)
		if err != nil {
			return fmt.Errorf("-files takes numbers, such as 1,5,20: %w", err)
		}
		p, err := newProgram(files)
		if err != nil {
			return err
		}
		for _, e := range entrants {
			f, err := measure(e.tool, e.executable, p, at)
			if err != nil {
				return err
			}
			fmt.Printf("| %d | %s | %d | %d | %d | %d | %.1f | %.1f |\n", files, e.name, f.calls, f.sent, f.uncached, f.received, f.work.Seconds(), f.startUp.Seconds())
		}
	}
	return nil
}
