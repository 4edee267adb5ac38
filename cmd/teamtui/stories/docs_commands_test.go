package stories

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"teamtui/agents/engine"
	"teamtui/agents/eval"
	"teamtui/exec/terminal"
	"teamtui/internal/scripted"
	"teamtui/internal/settings"
	"teamtui/ui/headless"
)

// commandHelp is what --help says of a command, and of those below it.
type commandHelp struct {
	use      string            // such as "export ID|last"
	sections map[string]string // by heading
	below    []commandHelp
}

func (w *world) readHelp(path ...string) commandHelp {
	output, status := w.plain("", append(path, "--help")...)
	help := commandHelp{sections: map[string]string{}}
	for section := range strings.SplitSeq(output, "\n\n") {
		heading, body, _ := strings.Cut(section, ":\n")
		help.sections[heading] = body + "\n"
	}
	form, _, _ := strings.Cut(help.sections["Usage"], "\n")
	words := strings.Fields(strings.TrimSuffix(form, "[flags]"))
	if status != 0 || len(words) <= len(path) {
		w.t.Fatalf("the help of %q is:\n%s", path, output)
	}
	help.use = strings.Join(words[len(path):], " ")
	for line := range strings.Lines(help.sections["Commands"]) {
		help.below = append(help.below, w.readHelp(append(path, strings.Fields(line)[0])...))
	}
	return help
}

func (h commandHelp) examples() []string {
	examples := []string{h.sections["Examples"]}
	for _, sub := range h.below {
		examples = append(examples, sub.examples()...)
	}
	return examples
}

// command makes a parser that takes what the help describes.
func (h commandHelp) command() *cobra.Command {
	cmd := &cobra.Command{Use: h.use, Args: cobra.ArbitraryArgs}
	if _, args, _ := strings.Cut(h.use, " "); args == "" || args == "COMMAND" {
		cmd.Args = cobra.NoArgs
	}
	for _, flag := range regexp.MustCompile(`(?m)^ +(?:-(\w), )?--(\S+)( \S+)?`).FindAllStringSubmatch(h.sections["Flags"], -1) {
		if letter, name, value := flag[1], flag[2], flag[3]; value == "" {
			cmd.Flags().BoolP(name, letter, false, "")
		} else {
			cmd.Flags().StringP(name, letter, "", "")
		}
	}
	for _, sub := range h.below {
		cmd.AddCommand(sub.command())
	}
	return cmd
}

// invocations finds the arguments of each teamtui in a script, both with and without its [optional parts].
// Variables set before one are left out, since they name real servers.
func invocations(t *testing.T, script string) (found [][]string) {
	optional := regexp.MustCompile(`\[([^ \]][^\]]*)\]`)
	script = strings.ReplaceAll(script, "go run ./cmd/teamtui", "teamtui")
	parsed, err := syntax.NewParser().Parse(strings.NewReader(optional.ReplaceAllString(script, "")+optional.ReplaceAllString(script, "$1")), "")
	if err != nil {
		t.Fatalf("%v in:\n%s", err, script)
	}
	syntax.Walk(parsed, func(node syntax.Node) bool {
		if call, is := node.(*syntax.CallExpr); is && len(call.Args) > 0 && call.Args[0].Lit() == "teamtui" {
			args, err := expand.Fields(nil, call.Args[1:]...)
			if err != nil {
				t.Fatalf("%v in:\n%s", err, script)
			}
			if !slices.ContainsFunc(found, func(seen []string) bool { return slices.Equal(seen, args) }) {
				found = append(found, args)
			}
		}
		return true
	})
	return found
}

func TestTheManualsCommandsRun(t *testing.T) {
	helps := worldAtPace(t, nil, 0).readHelp()
	help := page{path: "help", blocks: map[string][]string{"sh": helps.examples()}}
	count := 0
	for _, p := range append(readManual(t), help) {
		for _, args := range invocations(t, strings.Join(p.blocks["sh"], "")) {
			count++
			t.Run(fmt.Sprintf("%s %.40s", p.name(), strings.Join(args, " ")), func(t *testing.T) {
				newWorld(t, scripted.Script{"plan": says(salesPlan), eval.Bare: says(goodCode)}).tryExample(t, helps.command(), args)
			})
		}
	}
	if count == 0 {
		t.Error("no command was found")
	}
}

func (w *world) tryExample(t *testing.T, root *cobra.Command, args []string) {
	args = w.fillIn(t, args)
	cmd, rest, err := root.Find(args)
	if err == nil {
		err = cmd.ParseFlags(rest)
	}
	if words := cmd.Flags().Args(); err != nil || cmd.ValidateArgs(words) != nil || !cmd.HasParent() && len(words) > 1 {
		t.Fatalf("%q is no use of `%s`: %v", args, cmd.UseLine(), err)
	}
	if cmd.Name() == "demo" {
		needsPython(t)
	}
	switch name := cmd.Name(); {
	case name == "setup" || cmd.Flags().Changed("sandbox"):
		// These would look for the machine's own model servers, keyring or container engine.
	case !cmd.HasParent() && !cmd.Flags().Changed("version") || name == "demo" || name == "resume":
		w.opensScreen(cmd, args)
	default:
		output, status := w.plain("", args...)
		if status < 0 || status == headless.ExitUsage || status == headless.ExitFailed && name != "doctor" {
			t.Errorf("exit status %d:\n%s", status, output)
		}
	}
}

// fillIn makes what an example takes for granted, and keeps it to the scripted model.
func (w *world) fillIn(t *testing.T, args []string) []string {
	w.write("bug.txt", "It does not greet.")
	w.write("team.yaml", "extends: solo")
	w.write("mytown.yaml", hamlet)
	if slices.Equal(args, []string{"worlds", "check", "bids"}) {
		needsPython(t)
		w.plain("", "worlds", "new", "bids")
	}
	if slices.Contains(args, "review") {
		w.write("pr.md", "It greets.")
		w.git("init", "-qb", "main")
		w.git("-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-qm", "first", "--allow-empty")
		w.git("update-ref", "refs/remotes/origin/main", "HEAD")
	}
	var id string
	if slices.ContainsFunc(args, func(arg string) bool {
		return slices.Contains([]string{"resume", "rewind", "sessions", "--resume"}, arg)
	}) {
		id = w.unattended(0, "greet me").events[0].ID
	}
	var filled []string
	for _, arg := range args {
		if model, joined := strings.CutPrefix(arg, "--model="); joined {
			filled, arg = append(filled, "--model"), model
		}
		switch {
		case len(filled) > 0 && filled[len(filled)-1] == "--model":
			prefix, _, named := strings.Cut(arg, ":")
			if named && !slices.ContainsFunc(settings.Providers(), func(p settings.Provider) bool { return p.ID == prefix }) {
				t.Errorf("%s names no provider", arg)
			}
			arg = "scripted"
		case len(filled) > 0 && filled[len(filled)-1] == "--games":
			w.seatPlayers(t)
			arg = "2"
		case slices.Equal(filled, []string{"eval"}) && arg != "werewolf":
			w.greetings("hello")
			filled, arg = append(filled, "--allow-exposed"), "tasks"
		case arg == "ID":
			arg = id
		case arg == "POINT":
			var first engine.Point
			timeline, _ := w.plain("", "rewind", "--json")
			if err := json.NewDecoder(strings.NewReader(timeline)).Decode(&first); err != nil {
				t.Fatal(err, timeline)
			}
			arg = fmt.Sprint(first.Seq)
		}
		filled = append(filled, arg)
	}
	return filled
}

// opensScreen waits for the screen, and for a request to reach the model.
func (w *world) opensScreen(cmd *cobra.Command, args []string) {
	d := w.sitDown(args...)
	ended := make(chan terminal.Result, 1)
	go func() { ended <- d.pty.Wait() }()
	hasRequest := !cmd.HasParent() && cmd.Flags().NArg() > 0
	w.eventually("the screen opened", func() bool {
		screen := d.screen()
		if len(ended) > 0 {
			w.t.Fatalf("it ended at once:\n%s", screen)
		}
		return strings.Contains(screen, "╭") && (!hasRequest || len(w.model.Requests()) > 0)
	})
}

func TestTheManualsProseNamesRealCommandsAndFlags(t *testing.T) {
	root := newWorld(t, nil).readHelp().command()
	for _, p := range readManual(t) {
		for _, span := range p.spans {
			words := strings.Fields(span)
			if len(words) < 2 || words[0] != "teamtui" {
				continue
			}
			cmd, rest, _ := root.Find(words[1:])
			if len(rest) > 0 && cmd.HasSubCommands() && regexp.MustCompile(`^[a-z]+$`).MatchString(rest[0]) && (!cmd.HasParent() || cmd.ValidateArgs(rest[:1]) != nil) {
				t.Errorf("%s has `%s`, and there is no command %s", p.name(), span, rest[0])
			}
			for _, flag := range regexp.MustCompile(`--([a-z-]+)`).FindAllStringSubmatch(span, -1) {
				if cmd.Flags().Lookup(flag[1]) == nil {
					t.Errorf("%s has `%s`, and there is no flag %s", p.name(), span, flag[0])
				}
			}
		}
	}
}
