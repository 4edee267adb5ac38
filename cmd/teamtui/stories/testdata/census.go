package main

import (
	"encoding/json"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"strings"
	"syscall"
)

// With this file built in, teamtui answers SIGUSR1 with a census in the file that TEST_CENSUS names.
func init() {
	path := os.Getenv("TEST_CENSUS")
	if path == "" || filepath.Base(os.Args[0]) != "teamtui" { // not in the sandbox's helper
		return
	}
	asked := make(chan os.Signal, 1)
	signal.Notify(asked, syscall.SIGUSR1)
	go func() {
		for range asked {
			data, _ := json.Marshal(takeCensus())
			if profile, err := os.Create(path + ".heap"); err == nil {
				_ = pprof.WriteHeapProfile(profile)
				profile.Close()
			}
			_ = os.WriteFile(path, data, 0o600)
		}
	}()
}

func takeCensus() map[string]int {
	files, _ := os.ReadDir("/proc/self/fd") // before a collection closes those that were forgotten
	temp, _ := os.ReadDir(os.TempDir())
	census := map[string]int{"Goroutines": runtime.NumGoroutine(), "Files": len(files), "TempFolders": len(temp)}
	threads, _ := filepath.Glob("/proc/self/task/*/children")
	for _, thread := range threads {
		children, _ := os.ReadFile(thread)
		census["Children"] += len(strings.Fields(string(children)))
	}
	runtime.GC()
	runtime.GC() // pools last for two
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	census["Heap"] = int(memory.HeapAlloc)
	return census
}
