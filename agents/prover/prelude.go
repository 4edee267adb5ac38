package prover

import (
	"fmt"
	"strings"
	"teamtui/exec/script"
)

const (
	serverChecks = 300   // of a port, at 50 ms
	chosenPorts  = 32768 // from here on the system may have chosen it, and then the next start has another
)

// prelude makes every build see the files that differ from the last trial's, and starts the servers.
func (l *lab) prelude(altered []string) string {
	lines := []string{"export PYTHONDONTWRITEBYTECODE=1"} // its cache goes by whole seconds
	for _, path := range altered {
		lines = append(lines, "touch -c -- "+script.Quote(path))
	}
	for _, server := range l.plan.Servers {
		lines = append(lines, "bash -e -c "+script.Quote(server.Script)+" </dev/null >/dev/null 2>&1 &")
		for _, port := range server.Ports {
			lines = append(lines, awaitServer(port))
		}
	}
	return strings.Join(lines, "\n")
}

// awaitServer ends the trial as a missing program would, if the server does not start. That shows nothing.
func awaitServer(port int) string {
	isUp := fmt.Sprintf("(: <>/dev/tcp/localhost/%d) 2>/dev/null", port)
	if port >= chosenPorts {
		isUp += " || grep -qs ' 0A ' /proc/net/tcp /proc/net/tcp6"
	}
	return fmt.Sprintf(`teamtui_waits=0
until %s; do
  kill -0 $! 2>/dev/null && [ $((teamtui_waits += 1)) -lt %d ] || exit 127
  sleep 0.05
done`, isUp, serverChecks)
}
