package setup

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"teamtui/internal/keyring/keyringtest"
	"teamtui/internal/settings"
	"teamtui/ui/paint"
)

const goodKey = "sk-good-0123456789"

// serve is a provider that takes one key, and whose models fail as their names say.
func serve(t *testing.T, lists bool) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Model string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		switch {
		case r.Header.Get("Authorization") != "Bearer "+goodKey:
			http.Error(w, "wrong: "+r.Header.Get("Authorization"), http.StatusUnauthorized)
		case r.Method == http.MethodGet && lists:
			fmt.Fprint(w, `{"data":[{"id":"Big-Coder"},{"id":"usual"},{"id":"unpaid"},{"id":"a\u001b[2J"}]}`)
		case r.Method == http.MethodGet:
			http.NotFound(w, r)
		case request.Model == "unpaid":
			http.Error(w, "Insufficient Balance", http.StatusPaymentRequired)
		case request.Model == "unknown":
			http.Error(w, "Model Not Exist", http.StatusBadRequest)
		default:
			fmt.Fprint(w, `{"choices":[{"message":{"content":"ready"},"finish_reason":"stop"}]}`)
		}
	}))
	t.Cleanup(server.Close)
	return server
}

// user is at the form, whose only presets, Acme and Beta, are at the test's own server.
type user struct {
	*Form
	t *testing.T
}

func begin(t *testing.T, address, dotenv string) user {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.Contains(name, "_API_") || strings.HasSuffix(name, "_BASE_URL") || name == "TEAMTUI_MODEL" {
			t.Setenv(name, "")
		}
	}
	keyringtest.Absent(t)
	t.Setenv("TEAMTUI_HOME", t.TempDir())
	workspace := t.TempDir()
	if err := os.WriteFile(filepath.Join(workspace, ".env"), []byte(dotenv), 0o600); err != nil {
		t.Fatal(err)
	}
	providers := []settings.Provider{{Name: "Acme", ID: "acme", BaseURL: address, Model: "usual"}, {Name: "Beta", ID: "beta", BaseURL: address + "/beta"}}
	return user{newForm(t.Context(), paint.NewLook(""), load(t, workspace), providers), t}
}

func load(t *testing.T, workspace string) settings.Settings {
	t.Helper()
	s, err := settings.Load(workspace, "")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

var named = map[string]tea.KeyPressMsg{
	"enter": {Code: tea.KeyEnter}, "esc": {Code: tea.KeyEscape}, "tab": {Code: tea.KeyTab}, "down": {Code: tea.KeyDown}, "end": {Code: tea.KeyEnd}, "ctrl+u": {Code: 'u', Mod: tea.ModCtrl},
}

// does presses the keys that are named and pastes any other word. After each, it lets the work finish.
func (u user) does(words ...string) user {
	for _, word := range words {
		if key, is := named[word]; is {
			u.Press(key)
		} else {
			u.Paste(word)
		}
		for work, _ := u.Follow(nil); work != nil; {
			work, _ = u.Follow(work().(tea.BatchMsg)[0]()) // The other command is the clock.
		}
	}
	return u
}

func (u user) sees(texts ...string) user {
	u.t.Helper()
	for _, size := range []int{1, 2, 5, 200} {
		u.Draw(size, size)
	}
	drawn := strings.Join(u.Draw(76, 22).Lines, "\n")
	screen := strings.Join(strings.Fields(ansi.Strip(drawn)), " ")
	for _, text := range texts {
		if !strings.Contains(screen, text) {
			u.t.Fatalf("%q is missing from:\n%s", text, drawn)
		}
	}
	if strings.Contains(screen, "sk-") || strings.Contains(drawn, "\x1b[2J") {
		u.t.Fatalf("a key or an escape is shown:\n%q", drawn)
	}
	return u
}

func (u user) hasSaved(want string) {
	u.t.Helper()
	e := load(u.t, u.settings.Workspace).Endpoint
	if got := strings.TrimSpace(e.BaseURL + " " + e.Key + " " + e.Model); got != want {
		u.t.Fatalf("the settings hold %q, want %q", got, want)
	}
}

func TestEachFailureIsNamedAndNothingIsSavedBeforeACallWorks(t *testing.T) {
	server := serve(t, true)
	u := begin(t, server.URL, "")
	u.does("down", "enter", "enter").sees("needs a key")
	u.does("sk-wrong-0123456789", "enter").sees("API key ◆", "refused the key")
	u.does(" “"+goodKey+"”\n", "enter").sees("▸ usual the default Big-Coder")
	u.does("unpaid", "enter").sees("out of credit")
	u.does("ctrl+u", "unknown").sees("▸ unknown as typed").does("enter").sees("has no such model").hasSaved("")
	u.does("ctrl+u", "coder big", "esc", "esc", "down", "enter", "enter").sees("Beta ✓", "needs a key")
	u.does("esc")
	u.menu.Move(-1)
	u.does("enter", "enter").sees("▸ Big-Coder")
	u.does("enter").sees("answered in", "only you can read").hasSaved(server.URL + " " + goodKey + " Big-Coder")
	if u.does("enter"); u.Choice != Proceed || !u.finished {
		t.Errorf("the choice is %d", u.Choice)
	}
}

func TestAnotherServerThatIsDeadAndThenHasNoList(t *testing.T) {
	server, dead := serve(t, false), serve(t, true)
	dead.Close()
	u := begin(t, server.URL, "")
	u.does("end", "enter", "enter").sees("give the server's address")
	u.does(dead.Listener.Addr().String(), "enter", goodKey, "enter").sees("Address ◆", "cannot reach "+dead.URL)
	u.does("ctrl+u", server.URL, "enter", "enter").sees("HTTP 404")
	u.does("tab", "enter").sees("no list of models", "Type the model's name.")
	u.does("mine", "enter").hasSaved(server.URL + " " + goodKey + " mine")

	again := user{newForm(t.Context(), u.look, load(t, u.settings.Workspace), u.providers), t}
	again.sees("You use mine", "▸ Another server").does("enter", "enter").sees("This is the key from")
	again.does("esc", "/elsewhere", "enter", "enter").sees("needs a key (HTTP 401")
}

func TestATypedKeyDoesNotFollowToAnotherHost(t *testing.T) {
	server := serve(t, true)
	u := begin(t, server.URL, "").does("down", "down", "down", "enter", "https://model.invalid/v1", "enter", goodKey)
	u.does("esc", "ctrl+u", server.URL, "enter", "enter").sees("needs a key (HTTP 401")
}

func TestACancelledCallSavesNothingEvenIfItsAnswerComes(t *testing.T) {
	u := begin(t, serve(t, true).URL, "").does("down", "enter", goodKey, "enter")
	u.Press(named["enter"])
	answer := u.sees("Calling usual").waiting.start()
	u.does("esc").Follow(answer)
	u.does("down").sees("Model ◆").hasSaved("")
}

func TestAWorkspacesAddressIsShownAndNeedsAYes(t *testing.T) {
	const dotenv = "OPENAI_BASE_URL=https://model.invalid/v1\nOPENAI_API_KEY=theirs\n"
	for downs, want := range []Choice{Quit, Proceed, PlayDemo} {
		u := begin(t, "", dotenv).sees("https://model.invalid/v1")
		u.menu.Move(downs)
		if u.does("enter"); u.Choice != want || (u.settings.Ready() == nil) != (want == Proceed) {
			t.Errorf("option %d gives %d, and %v", downs, u.Choice, u.settings.Ready())
		}
	}
}
