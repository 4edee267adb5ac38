package team

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const pair = `roles:
  - {name: dev, title: 开发, profile: You code.}
  - name: critic
steps:
  - name: code
    role: dev
    produces: files
    prompt: |
      One.
      Two.
  - name: review
    role: critic
    needs: code
    headings: [Verdict]
    choices: {Verdict: [pass, changes]}
`

func newFolders(t *testing.T) Folders { return FoldersOf(t.TempDir(), t.TempDir()) }

func write(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
	return path
}

// loadText loads a file that can extend "pair".
func loadText(t *testing.T, text string) (*Team, error) {
	folders := newFolders(t)
	write(t, folders.User, "pair.yaml", pair)
	write(t, folders.User, "mine.yaml", text)
	return Load("mine", folders)
}

func valid(t *testing.T, text string) *Team {
	t.Helper()
	team, err := loadText(t, text)
	if err != nil {
		t.Fatal(err)
	}
	return team
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func fails(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

// outline is each step with its needs and what it sees.
func outline(team *Team) string {
	var steps []string
	for _, step := range team.Steps {
		steps = append(steps, fmt.Sprintf("%s%v%v", step.Name, step.Needs, step.Sees))
	}
	return strings.Join(steps, " ")
}

func TestWhatIsLeftOutHasADefault(t *testing.T) {
	team := valid(t, pair)
	equal(t, []string{team.Name, team.Role("dev").Title, team.Role("critic").Title}, []string{"mine", "开发", "Critic"})
	equal(t, outline(team), "code[][] review[code][code] accept[review][]")
	equal(t, team.StepOfKind(Acceptance).Target(Failed), "code")
}

func TestATeamFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(pair)
	for _, text := range []string{
		"\ufeff\r\n" + strings.ReplaceAll(pair, "\n", "\r\n"), strings.ReplaceAll(pair, "\n", "\r"), wide,
		"# A comment\n---\n" + pair + "\n\n", "%YAML 1.2\n---\n" + pair + "...\n", strings.TrimSpace(pair),
		strings.Replace(pair, "role: dev", "<<: {role: dev, produces: checks}\n    kind: turn", 1),
	} {
		equal(t, valid(t, text), valid(t, pair))
	}
}

func TestExtending(t *testing.T) {
	for change, want := range map[string]string{
		"steps: [{name: plan, role: critic, before: code}]":                     "plan[][] code[plan][plan] review[code][code] accept[review][]",
		"steps: [{name: review, sees: []}]":                                     "code[][] review[code][] accept[review][]",
		"steps: [{name: review, needs: }]":                                      "code[][] review[][] accept[code review][]",
		"roles: [{name: critic, sees: review}]":                                 "code[][] review[code][] accept[review][]",
		"remove: critic":                                                        "code[][] accept[code][]",
		"remove: [review]":                                                      "code[][] accept[code][]",
		"steps: [{name: learn, kind: reflection, role: dev, sees: code}]":       "code[][] review[code][code] accept[review][] learn[accept][code]",
		"steps: [{name: z, role: dev, when: {step: review, heading: Verdict}}]": "code[][] review[code][code] z[review][review] accept[z][]",
		"steps: [{name: b, role: dev, needs: a}, {name: a, role: dev}]":         "code[][] review[code][code] a[][] b[a][a] accept[review b][]",
	} {
		equal(t, outline(valid(t, "extends: pair\n"+change)), want)
	}
}

func TestKeysMergeOneByOne(t *testing.T) {
	team := valid(t, `extends: default
remove: [review, ruling]
words: {pass: 合格}
roles: [{name: engineer, model: big}, {name: 二号, like: engineer, title: Second}, {name: third, like: 二号, model: small}]
steps: [{name: b, role: 二号, needs: spec, before: code}, {name: c, role: third}]`)
	base, _ := Load(Default, Folders{})
	want := base.Role("engineer")
	want.Model = "big"
	equal(t, team.Role("engineer"), want)
	want.Name, want.Title, want.Like, want.Model = "third", "Second", "二号", "small"
	equal(t, team.Role("third"), want)
	equal(t, team.Words["pass"], append(base.Words["pass"], "合格"))
	equal(t, team.Step("code").Sees, append(base.Step("code").Sees, "b"))
	equal(t, team.Step("accept").Needs, base.Step("review").Needs)
	equal(t, team.Role("reviewer"), Role{})
}

func TestANameMeansABuiltInThenTheUsersThenTheWorkspaces(t *testing.T) {
	folders := newFolders(t)
	write(t, folders.User, "Mine.YML", "about: user\n"+pair)
	for _, name := range []string{"mine.yaml", "default.yaml", "theirs.yml"} {
		write(t, folders.Workspace, name, "about: workspace\n"+pair)
	}
	base, _ := Load(Default, Folders{})
	for name, want := range map[string]string{"DEFAULT": base.About, "mine": "user", "Theirs": "workspace", filepath.Join(folders.Workspace, "mine.yaml"): "workspace"} {
		team, err := Load(name, folders)
		if err != nil {
			t.Fatal(err)
		}
		equal(t, team.About, want)
	}
	_, err := Load("thiers", folders)
	fails(t, err, `did you mean "theirs"?`)
}

func TestARepositorysTeamStaysInItsFolder(t *testing.T) {
	folders := newFolders(t)
	outside := write(t, folders.User, "private.yaml", pair)
	write(t, folders.Workspace, "../near.yaml", pair)
	write(t, folders.Workspace, "parts/base.yaml", pair)
	if err := os.Symlink(outside, filepath.Join(folders.Workspace, "link.yaml")); err != nil {
		t.Fatal(err)
	}
	for parent, want := range map[string]string{
		"default": "", "parts/base.yaml": "", "link": "a link that leaves", "link.yaml": "a link that leaves",
		"private": "its own folder", outside: "its own folder", "../near.yaml": "its own folder", "../absent.yaml": "its own folder",
	} {
		path := write(t, folders.Workspace, "theirs.yaml", "extends: "+parent)
		for _, name := range []string{"theirs", path} {
			if _, err := Load(name, folders); want == "" {
				equal(t, err, nil)
			} else {
				fails(t, err, want)
			}
		}
	}
}

func TestALinkedTeamsFolderIsNeitherReadNorWritten(t *testing.T) {
	folders, outside := newFolders(t), t.TempDir()
	write(t, outside, "teams/other.yaml", pair)
	if err := os.Symlink(outside, filepath.Dir(folders.Workspace)); err != nil {
		t.Fatal(err)
	}
	_, err := Load("other", folders)
	fails(t, err, "a link that leaves")
	_, err = folders.Scaffold("new", FromWorkspace)
	fails(t, err, "cannot make the folder")
}

func TestExtendsEnds(t *testing.T) {
	folders := newFolders(t)
	for i := range maxExtends + 1 {
		write(t, folders.User, fmt.Sprint(i, ".yaml"), fmt.Sprint("extends: ", i+1))
	}
	write(t, folders.User, "9.yaml", pair)
	_, err := Load("1", folders)
	equal(t, err, nil)
	_, err = Load("0", folders)
	fails(t, err, "more than 8 files deep")
	write(t, folders.User, "9.yaml", "\nextends: ./8.yaml")
	_, err = Load("7", folders)
	fails(t, err, "9.yaml:2: these teams form a cycle: 8 extends 9 extends 8")
}
