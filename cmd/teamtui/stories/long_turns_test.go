package stories

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

// callTo takes a tool's name, then names and values of arguments.
func callTo(name string, pairs ...string) scripted.Reply {
	arguments := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		arguments[pair[0]] = pair[1]
	}
	data, _ := json.Marshal(arguments)
	return scripted.Reply{Calls: []scripted.Call{{Name: name, Arguments: string(data)}}}
}

func badRequest(message string) scripted.Reply {
	return scripted.Reply{Raw: func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":{"message":"`+message+`"}}`, http.StatusBadRequest)
	}}
}

func differentSearches(count int) (replies []scripted.Reply) {
	for i := range count {
		replies = append(replies, callTo("search", "pattern", fmt.Sprint(i)))
	}
	return replies
}

func TestATurnPausesAfter250CallsAndGoesOn(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": append(differentSearches(255), says(goodCode)...)})
	contains(t, w.unattended(1, "--max-tokens", "9000000", "@engineer look around").stopReason(), "Paused", "250 model calls")
	w.called("code", 250)
	w.start("--gates", "none", "--resume", "last").gate("accept")
	w.holds("greet.sh", "echo hello\n")
}

func TestALoopIsNamedAndThenPaused(t *testing.T) {
	timed, look := callTo("run", "command", "echo Ran in 0.${RANDOM}s"), callTo("list_files")
	for name, c := range map[string]struct {
		replies       []scripted.Reply
		named, paused int
	}{
		"one call":      {[]scripted.Reply{look}, 3, 5},
		"a timed one":   {[]scripted.Reply{timed}, 3, 5},
		"two, by turns": {slices.Repeat([]scripted.Reply{look, callTo("search", "pattern", "x")}, 9), 6, 10},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, scripted.Script{"code": c.replies})
			contains(t, w.unattended(1, "@engineer look around").stopReason(), "Paused", "same call")
			calls := w.called("code", c.paused)
			lacks(t, calls[c.named-1].Prompt, "in a loop")
			contains(t, calls[c.named].Last(), "in a loop", "3 times")
		})
	}
}

func TestTheSameFailureAfterEachEditIsNoLoop(t *testing.T) {
	var replies []scripted.Reply
	for i := range 6 {
		replies = append(replies, callTo("write_file", "path", "greet.sh", "content", fmt.Sprintf("echo %d\n", i)), callTo("run", "command", "sh greet.sh | grep hello"))
	}
	for i := range 4 {
		withBlock := callTo("run", "command", "sh greet.sh | grep hello")
		withBlock.Text = file("greet.sh", fmt.Sprintf("echo block %d\n", i))
		replies = append(replies, withBlock)
	}
	w := newWorld(t, scripted.Script{"code": append(replies, says(goodCode)...)})
	w.unattended(0, "greet me")
	lacks(t, w.called("code", 17)[16].Prompt, "in a loop")
}

func TestTheMiddleOfALongOutputCanBeRead(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": {callTo("run", "command", "seq -f 'row-%g' 5000"), badRequest("not now")}})
	w.unattended(1, "@engineer count")
	page := w.calls("code")[1].Last()
	lacks(t, page, "row-2500\n")
	name := regexp.MustCompile(`output:\d+`).FindString(page)

	// The same job has the same name for its output.
	w = worldAtPace(t, scripted.Script{"code": {
		callTo("run", "command", "seq -f 'row-%g' 5000"), callTo("read_file", "path", name, "start_line", "2500", "end_line", "2501"), {Text: "Counted."},
	}}, 0)
	w.start("--gates", "none", "@engineer count").exitStatus()
	contains(t, w.called("code", 3)[2].Last(), "2500\trow-2500\n2501\trow-2501\n")
}

func TestCompactionTakesOldOutputBeforeWhatTheRoleSaid(t *testing.T) {
	replies := readingReplies()
	replies[0].Text = "The cause is in the parser."
	w := newWorld(t, scripted.Script{"code": append(replies, says(file("f0.txt", "short\n"), goodCode)...)})
	w.configure("models:\n  scripted: {window: 30000}\n")
	writeLongFiles(w)
	w.unattended(0, "greet me")
	calls := w.called("code", 10)
	contains(t, calls[8].Prompt, "The cause is in the parser.", "f0.txt", "This output is left out", "line of file 7")
	lacks(t, calls[8].Prompt, "line of file 0", "Earlier turns")
	contains(t, calls[9].Last(), "f0.txt", "not read")
}

func TestAnUnreadFileIsReplacedOnceItIsRead(t *testing.T) {
	whole := file("settings.ini", "port = 81\nname = mine\n")
	w := newWorld(t, scripted.Script{"code": slices.Concat(says(goodCode+file("settings.ini", "port = 81\n")), afterReading("settings.ini", whole))})
	w.write("settings.ini", "port = 80\nname = mine\n")
	w.unattended(0, "greet me")
	contains(t, w.called("code", 3)[1].Last(), "settings.ini", "read_file")
	w.holds("settings.ini", "port = 81\nname = mine\n")
}

func TestAModelWithoutToolsIsShownTheFileThatItWouldReplace(t *testing.T) {
	for _, isRefused := range []bool{false, true} {
		t.Run(fmt.Sprint("refused ", isRefused), func(t *testing.T) {
			replies := says(goodCode+file("settings.ini", "port = 81\n"), file("settings.ini", "port = 81\nname = mine\n"))
			if isRefused {
				replies = slices.Insert(replies, 0, badRequest("this model does not support tools"))
			}
			w := newWorld(t, scripted.Script{"code": replies})
			w.configure(fmt.Sprintln("tools:", isRefused))
			w.write("settings.ini", "port = 80\nname = mine\n")
			w.unattended(0, "greet me")
			contains(t, w.called("code", len(replies))[len(replies)-1].Last(), "port = 80\nname = mine")
			w.holds("settings.ini", "port = 81\nname = mine\n")
		})
	}
}

func TestOnlyAModelTrainedOnPatchesIsOfferedThem(t *testing.T) {
	patch := callTo("apply_patch", "input", "*** Begin Patch\n*** Add File: greet.sh\n+echo hello\n*** End Patch")
	w := newWorld(t, scripted.Script{"code": {patch, {Text: "Done."}}})
	w.configure("roles: {engineer: gpt-oss-120b}\n")
	w.unattended(0, "greet me")
	w.holds("greet.sh", "echo hello\n")
	contains(t, string(w.called("code", 2)[0].Body), `"name":"apply_patch"`)
	lacks(t, string(w.called("tests", 1)[0].Body), "apply_patch")
}

func TestEvalNamesEachCap(t *testing.T) {
	for name, script := range map[string]scripted.Script{
		"calls":   {"code": differentSearches(251)},
		"repeats": {"code": {callTo("list_files")}},
		"rounds":  {"code": says(badCode), "fix": says(badCode)},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, script)
			w.greetings("hello")
			_, output := w.eval(0, "tasks", "--no-baseline")
			contains(t, strings.ReplaceAll(output, `"`, ""), "cap:"+name, "caps:{"+name+":1}")
		})
	}
}
