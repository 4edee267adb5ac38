package kernel

import (
	"bytes"
	_ "embed" // for the Python programs
	"encoding/json"
	"fmt"
	"net"
	"os"
	"strconv"
	"time"

	"teamtui/exec/sandbox"
)

var (
	//go:embed python/launch.py
	launchSource string
	//go:embed python/look.py
	lookSource string
	//go:embed python/losses.py
	lossesSource string
	//go:embed python/memory.py
	memorySource string
	//go:embed python/outputs.py
	outputsSource string
	//go:embed python/variables.py
	variablesSource string
	//go:embed python/captions.py
	captionsSource string

	// FontSetup is plain Python that gives any kernel the fonts that this one draws with.
	//
	//go:embed python/fonts.py
	FontSetup string
)

func settings(key string) ([]byte, error) {
	var megabytes uint64
	if value := os.Getenv(MemoryVariable); value != "" {
		var err error
		if megabytes, err = strconv.ParseUint(value, 10, 32); err != nil || megabytes < 256 {
			return nil, fmt.Errorf("%s is %q; set it to a number of megabytes, 256 or more", MemoryVariable, value)
		}
	}
	return json.Marshal(map[string]any{
		"key": key, "memory": megabytes << 20, "pixels": maxPixels,
		"sources": map[string]string{
			"look": lookSource, "losses": lossesSource, "memory": memorySource, "outputs": outputsSource, "variables": variablesSource,
			"captions": captionsSource, "fonts": FontSetup,
		},
	})
}

// launch starts the process, and returns the connections to its shell and iopub sockets.
func (k *Kernel) launch(box *sandbox.Sandbox, spec sandbox.Spec, key string) (_ []net.Conn, err error) {
	input, err := settings(key)
	if err != nil {
		return nil, err
	}
	var conns []net.Conn
	cleanup := func() {}
	release := func() {
		for _, conn := range conns {
			conn.Close()
		}
		cleanup()
	}
	defer func() {
		if err != nil {
			release()
		}
	}()
	spec.Script, spec.Expendable, spec.Files = python(launchSource), true, nil
	for range 2 {
		listener, conn, err := connect()
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		spec.Files, conns = append(spec.Files, listener), append(conns, conn)
	}
	cmd, done, err := box.Command(spec)
	if err != nil {
		return nil, err
	}
	k.cmd, cleanup = cmd, done
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &k.log, &k.log
	cmd.SysProcAttr.Setsid = true // away from the human's terminal, in a group that can be interrupted
	cmd.WaitDelay = time.Second
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // ProcessState tells how it ended
		release()
		close(k.exited)
	}()
	return conns, nil
}
