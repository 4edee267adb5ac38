package brief

import (
	"fmt"
	"strings"
	"time"
)

// Surroundings is where a role's commands run.
type Surroundings struct {
	System     string // the operating system
	InGit      bool
	Below      string // the workspace's path in its repository, unless it is the top
	Branch     string // "" if it is on none
	HasNetwork bool
	Timeout    time.Duration // of a command without the network
}

func (s Surroundings) text() string {
	return strings.Join([]string{
		fmt.Sprintf("Commands run in bash on %s, each starting at the top of a copy of the developer's folder; use relative paths.", s.System),
		s.network(), fmt.Sprintf("Keep each under %.0f seconds.", s.Timeout.Seconds()), s.repository(),
	}, " ")
}

func (s Surroundings) network() string {
	if s.HasNetwork {
		return "They have the network."
	}
	return "They have no network, but for a package manager's install, which the developer must allow."
}

func (s Surroundings) repository() string {
	if !s.InGit {
		return "The folder is in no git repository."
	}
	place, branch := "a git repository", "on no branch"
	if s.Below != "" {
		place = fmt.Sprintf("%q in a git repository", s.Below)
	}
	if s.Branch != "" {
		branch = fmt.Sprintf("on the branch %q", s.Branch)
	}
	return fmt.Sprintf("The folder is %s, %s. Git is read-only, so you cannot stash or commit, and the team's work is uncommitted.", place, branch)
}
