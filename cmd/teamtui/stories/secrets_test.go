package stories

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

// Every secret here is made up, and holds this word.
const canary = "CANARY"

var anyMask = regexp.MustCompile(`\[secret:[0-9a-f]{8}\]`)

func toolUse(name string, namesAndValues ...string) scripted.Call {
	arguments := map[string]string{}
	for i := 0; i < len(namesAndValues); i += 2 {
		arguments[namesAndValues[i]] = namesAndValues[i+1]
	}
	data, _ := json.Marshal(arguments)
	return scripted.Call{Name: name, Arguments: string(data)}
}

// looksAround is an engineer who makes some calls and then writes the code.
func looksAround(calls ...scripted.Call) scripted.Script {
	return scripted.Script{"code": {{Calls: calls}, {Text: goodCode}}}
}

func (w *world) writeAll(files map[string]string) {
	for path, content := range files {
		w.write(path, content)
	}
}

// leaksNothing looks at every way out, and returns all that the model was sent.
func (r *run) leaksNothing() (sent string) {
	r.t.Helper()
	for _, request := range r.model.Requests() {
		sent += request.Prompt
	}
	markdown, _ := r.plain("", "sessions", "export", "last")
	asJSON, _ := r.plain("", "sessions", "export", "--json", "last")
	page, _ := r.plain("", "sessions", "export", "--html", "last")
	if sent == "" || !strings.HasPrefix(markdown, "# Session") || !json.Valid([]byte(asJSON)) {
		r.t.Fatalf("nothing was sent, or an export failed:\n%s\n%s", markdown, asJSON)
	}
	ways := map[string]string{"a request": sent, "the markdown export": markdown, "the JSON export": asJSON, "the HTML export": page, "a printed event": fmt.Sprint(r.events)}
	stored := os.DirFS(filepath.Join(r.home, "data", "sessions"))
	names, _ := fs.Glob(stored, "*")
	for _, name := range names {
		data, _ := fs.ReadFile(stored, name)
		ways[name] = string(data)
	}
	for way, text := range ways {
		if at := strings.Index(text, canary); at >= 0 {
			r.t.Errorf("%s holds %q", way, text[max(at-80, 0):min(at+40, len(text))])
		}
	}
	return sent
}

func (w *world) runsToItsEnd(args ...string) *run {
	r := w.start(append([]string{"--gates", "none"}, args...)...)
	r.exitStatus()
	return r
}

func TestADataProfileShowsNoCredential(t *testing.T) {
	w := newWorld(t, scripted.Script{"planner": says("Which column?")})
	w.writeAll(map[string]string{
		"sales.csv": "a\n1\n", ".gitignore": "kaggle.json\n*_accessKeys.csv\nprivate/\n",
		"kaggle.json":       `{"username":"u","key":"CANARY_kaggle"}`,
		"me_accessKeys.csv": "Access key ID,Secret access key\nAKIAEXAMPLE,CANARY_aws\n",
		"private/api.json":  `{"endpoint":"x","Token":"CANARY_api"}`,
		"staff.csv":         "\ufeffname;Password\r\nann;CANARY_ann\r\n",
	})
	sent := w.runsToItsEnd("--team", "data", "What is the mean of a in sales.csv?").leaksNothing()
	contains(t, sent, `File "sales.csv"`, `File "staff.csv"`, `File "private/api.json"`)
	lacks(t, sent, `File "kaggle.json"`, "AKIAEXAMPLE")
}

func TestAWordOfTheRequestAttachesNoSecret(t *testing.T) {
	w := newWorld(t, nil)
	w.writeAll(map[string]string{
		"credentials.json": `{"private_key":"CANARY_json"}`, "terraform.tfstate": `{"password":"CANARY_state"}`,
		"Secrets.YAML": "anything: canary in plain words", "credentials.py": "def load_them(): ...\n", ".npmrc": "fund=false\n_authToken=CANARY_npm\n",
	})
	sent := w.runsToItsEnd("Validate the credentials and secrets before we call terraform; see @.npmrc").leaksNothing()
	contains(t, sent, "load_them", "fund=false\n_authToken=[secret:")
	lacks(t, sent, "plain words")

	output, status := w.plain("", "run", "look at @credentials.json")
	if contains(t, output, "credentials.json is protected"); status == 0 {
		t.Error("a secret file was attached")
	}
}

func TestToolsShowNoSecretAndAllOrdinaryFiles(t *testing.T) {
	files := map[string]string{
		"secrets.go": "// ordinary code\n", "tests/fixtures/server.key": "a fixture\n", "node_modules/x/test.pem": "of a package\n",
		"local/db.ini": "\ufeff[db]\r\nPASSWORD = CANARY\r\nhost = elsewhere\r\n", "deploy.sh": "gh auth ghp_CANARY" + strings.Repeat("k3Jx9QpZ2w", 3) + "\n",
	}
	ignored := []string{".envrc", ".npmrc", "credentials.json", "terraform.tfstate", "prod.env", ".streamlit/secrets.toml", ".aws/credentials", "conf/mine.yaml"}
	for i, name := range ignored {
		files[name] = fmt.Sprintf("token=CANARY_%d\n", i)
	}
	calls := []scripted.Call{toolUse("search", "pattern", "(?i)token|password|auth")}
	for name := range files {
		calls = append(calls, toolUse("read_file", "path", name))
	}
	w := newWorld(t, looksAround(calls...))
	w.writeAll(files)
	w.write(".gitignore", "local/\n"+strings.Join(ignored, "\n"))
	contains(t, w.runsToItsEnd("@engineer greet").leaksNothing(), "ordinary code", "a fixture", "of a package", "host = elsewhere", "gh auth [secret:")
}

func TestASubfolderKeepsTheRepositorysSecrets(t *testing.T) {
	w := newWorld(t, looksAround(
		toolUse("search", "pattern", "password"), toolUse("read_file", "path", "mine.yaml"), toolUse("run", "command", "cat mine.yaml ../.npmrc ../.env; echo looked$?"),
	))
	w.writeAll(map[string]string{
		".gitignore": "secrets.yaml\nmine.yaml\n.npmrc\n.env\n", ".npmrc": "_authToken=CANARY_above\n", ".env": "TOKEN=CANARY_env\n",
		"api/secrets.yaml": "password: CANARY_yaml\n", "api/mine.yaml": "password: CANARY_mine\n", "api/a.py": "password = input()\n",
	})
	w.git("init", "-q")
	contains(t, w.runsToItsEnd("-C", "api", "@engineer greet").leaksNothing(), "a.py:1: password = input()", "password: [secret:")
}

func TestCommandsPrintNoSecret(t *testing.T) {
	w := newWorld(t, looksAround(
		toolUse("run", "command", "grep -rni --color=always 'token\\|cana' . --exclude-dir=.git"), toolUse("run", "command", "git remote -v; git config http.extraheader"),
		toolUse("run", "command", "cut -d= -f2 .npmrc"),
	))
	w.writeAll(map[string]string{
		"id_rsa": "token CANARY_rsa\n", ".netrc": "token CANARY_netrc\n", "tls.key": "token CANARY_key\n", "a.py": "token = next(tokens)\n",
		"services/billing/api/.env": "TOKEN=CANARY_deep\n", ".npmrc": "_authToken=CANARY_npm\n",
	})
	for i := range 1001 {
		w.write(fmt.Sprintf("packages/p%d/a.js", i), "1")
	}
	w.git("init", "-q")
	w.git("remote", "add", "origin", "https://u:CANARY_remote@example.com/r.git")
	w.git("remote", "add", "mirror", "https://CANARY_asuser@example.com/r.git")
	w.git("config", "http.extraheader", "AUTHORIZATION: bearer CANARY_header")
	contains(t, w.runsToItsEnd("@engineer greet").leaksNothing(), "token = next(tokens)", "origin\thttps://u:[secret:", "bearer [secret:")
}

func TestASecretSavedDuringACommandStaysHidden(t *testing.T) {
	w := newWorld(t, looksAround(toolUse("run", "command", "sleep 2; grep -r TOKEN .; echo the$((1+1))end")))
	w.writeAll(map[string]string{".env": "TOKEN=old\n", ".npmrc": "TOKEN=old\n"})
	r := w.start("--gates", "none", "@engineer greet")
	r.await("command")
	for _, name := range []string{".env", ".npmrc"} {
		w.write("saving", "TOKEN=CANARY_new"+name+"\n")
		if err := os.Rename(filepath.Join(w.dir, "saving"), filepath.Join(w.dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	r.exitStatus()
	contains(t, r.leaksNothing(), "the2end")
}

func TestAGrantLendsASecretFileAndItsValuesStayMasked(t *testing.T) {
	w := newWorld(t, looksAround(toolUse("run", "command", "cat prod.env .env; . ./prod.env; echo size ${#API_KEY} $API_KEY")))
	w.writeAll(map[string]string{"prod.env": "API_KEY=CANARY_lent\nREGION=north\nLICENSEE=CANARY_other\n", ".env": "REGION=south\n"})
	output, _ := w.plain("", "grants", "add", "file", "./prod.env")
	contains(t, output, "file prod.env")
	sent := w.runsToItsEnd("@engineer greet").leaksNothing()
	contains(t, sent, "REGION=north", "size 11 [secret:")
	lacks(t, sent, "south")
}

func TestAPastedSecretReachesNeitherTheModelNorTheCommit(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(file("notes.txt", "done\n"))})
	w.writeAll(map[string]string{".env": "DB_PASSWORD=CANARY_pasted\n", ".gitignore": ".env\n"})
	for _, args := range [][]string{{"init", "-q"}, {"config", "user.name", "ann"}, {"config", "user.email", "ann@example.com"}, {"commit", "-qm", "first", "--allow-empty"}} {
		w.git(args...)
	}
	r := w.start("--commit", "@engineer log in with CANARY_pasted")
	r.approve("code")
	r.ends(0)
	contains(t, r.leaksNothing()+w.git("log", "--format=subject %s"), "subject log in with [secret:")
}

// quotingMask is a reply that holds, for each %[1]s, the first mask that the model was sent.
func quotingMask(w **world, text string) scripted.Reply {
	return scripted.Reply{Raw: func(out http.ResponseWriter, _ *http.Request) {
		requests := (*w).model.Requests()
		content, _ := json.Marshal(fmt.Sprintf(text, anyMask.FindString(requests[len(requests)-1].Prompt)))
		out.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(out, "data: {\"choices\":[{\"delta\":{\"content\":%s},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n", content)
	}}
}

const npmrc = "_authToken=CANARY_npm\n"

// killedAtAGate leaves a session in which a rewritten .npmrc waits, after a try to copy its token elsewhere.
func killedAtAGate(t *testing.T) (w *world) {
	w = newWorld(t, scripted.Script{"code": {
		quotingMask(&w, file("token.js", "export default '%s'\n")), quotingMask(&w, file(".npmrc", "_authToken=%s\nfund=false\n")), {Text: "I give up."},
	}})
	w.write(".npmrc", npmrc)
	r := w.start("@engineer turn funding off in @.npmrc")
	same(t, r.gate("code").Files, ".npmrc")
	r.kill()
	contains(t, r.leaksNothing(), "is not copied to another file")
	return w
}

func TestAFileAtAGateKeepsItsSecretThroughAKill(t *testing.T) {
	w := killedAtAGate(t)
	r := w.start("--resume", "last")
	r.approve("code")
	r.handedOn("code")
	r.exitStatus()
	w.holds(".npmrc", npmrc+"fund=false\n")
	r.leaksNothing()
}

func TestARotatedSecretIsNeitherOverwrittenNorShown(t *testing.T) {
	w := killedAtAGate(t)
	w.write(".npmrc", "_authToken=CANARY_rotated\n")
	r := w.start("--resume", "last")
	r.approve("code")
	r.gate("code")
	r.exitStatus()
	w.holds(".npmrc", "_authToken=CANARY_rotated\n")
	r.leaksNothing()
}

func TestALostSecretIsNeverWrittenAsAMask(t *testing.T) {
	w := killedAtAGate(t)
	if err := os.Remove(filepath.Join(w.home, "data", "secrets.key")); err != nil {
		t.Fatal(err)
	}
	r := w.start("--resume", "last")
	r.approve("code")
	r.exitStatus()
	contains(t, r.transcript(), "this session has lost")
	w.holds(".npmrc", npmrc)
}

func TestAnExportMasksWhatWasStoredBeforeItWasKnown(t *testing.T) {
	w := newWorld(t, nil)
	w.runsToItsEnd("@engineer greet with CANARY_later")
	w.write(".env", "TOKEN=CANARY_later\n")
	for _, form := range []string{"--json", "--json=false", "--html"} {
		export, _ := w.plain("", "sessions", "export", form, "last")
		contains(t, export, "greet with [secret:")
		lacks(t, export, canary)
	}
}

func TestAPartOfAKeyBlockIsMaskedToo(t *testing.T) {
	body := strings.Repeat("MIIEvQIBADANBgkqhkiG9w0BAQEFAASC"+canary+"BKcwggSjAgEAAoIBAQC7VJTUt9\n", 8)
	w := newWorld(t, looksAround(
		toolUse("read_file", "path", "deploy.py", "line", "4"), toolUse("search", "pattern", "BKcwgg"),
		toolUse("edit_file", "path", "deploy.py", "old", "no such text", "new", "x"),
	))
	w.write("deploy.py", "KEY = \"\"\"\n-----BEGIN PRIVATE KEY-----\n"+body+"-----END PRIVATE KEY-----\n\"\"\"\nlast = 1\n")
	contains(t, w.unattended(0, "greet me").leaksNothing(), "last = 1", "copy it unchanged")
}

func TestAMaskThatACommandWritesNeverReplacesItsValue(t *testing.T) {
	var w *world
	rewrites := scripted.Reply{Raw: func(out http.ResponseWriter, _ *http.Request) {
		requests := w.model.Requests()
		mask := anyMask.FindString(requests[len(requests)-1].Prompt)
		arguments, _ := json.Marshal(map[string]string{"command": "echo 'token=" + mask + "' | tee local.ini > .long; echo debug=1 >> local.ini; seq 100000 >> .long"})
		fmt.Fprintf(out, `data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"c1","function":{"name":"run","arguments":%q}}]},"finish_reason":"tool_calls"}]}`+"\n\ndata: [DONE]\n\n", arguments)
	}}
	w = newProject(t, scripted.Script{"code": {runs("cat local.ini"), rewrites, done}})
	const setting = "token=CANARY_local_1\n"
	w.writeAll(map[string]string{".gitignore": "local.ini\n", "local.ini": setting, ".long": setting})
	r := w.start("@engineer turn debugging on")
	gate := r.gate("code")
	r.decide(gate, "keep", "")
	r.decide(gate, "approve", "")
	r.handedOn("code")
	r.exitStatus()
	w.holds("local.ini", setting+"debug=1\n")
	contains(t, w.read(".long")[:40], setting+"1\n2\n")
	r.leaksNothing()
}

func TestACommandCarriesNoSecretIntoAFileOfAnyKind(t *testing.T) {
	script := "cp local.ini small; (seq 100000; cat local.ini) > long; (seq 900000; cat local.ini) > huge; tar cf archive local.ini; " +
		`printf '\0' >> stored.db; seq 100000 > harmless`
	w := newProject(t, scripted.Script{"code": {runs(script), done}})
	const setting = "token=CANARY_local_1\n"
	w.writeAll(map[string]string{".gitignore": "local.ini\n", "local.ini": setting})
	w.runsToItsEnd("@engineer pack it").leaksNothing()
	for name, want := range map[string]bool{"small": false, "long": false, "huge": false, "archive": false, "stored.db": true, "harmless": true} {
		if _, err := os.Stat(filepath.Join(w.dir, name)); (err == nil) != want {
			t.Errorf("%s: want it kept: %v, got %v", name, want, err)
		}
	}
}
