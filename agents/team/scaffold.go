package team

import (
	_ "embed" // for the world to start from
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"teamtui/internal/locale"
)

const schemaFile = "team.schema.json"

const schemaLine = "# yaml-language-server: $schema=./" + schemaFile + "\n"

const scaffold = `# Draw it with ` + "`teamtui teams show %[1]s`, and use it with `teamtui --team %[1]s`." + `
about: The default team with a UI designer
extends: default # leave this out to write every role and step yourself

# A role or step with an inherited name changes only the keys that you give.
roles:
  - name: designer
    profile: You are the UI designer. You write no code.
    tools: [list_files, search, read_file]

steps:
  - name: ui
    role: designer
    needs: [spec]  # it runs after these and sees them
    before: [code] # these run after it and see it
    headings: [Layout, Keys]
    prompt: Describe the screen under Layout, and what each key does under Keys.

# remove: [review] # takes out inherited roles or steps
`

const worldScaffold = `about: Three rounds of bids
roles:
  - {name: player, profile: You play to win.}
steps:
  - name: game
    kind: world
    world: {run: python3 %s}
    seats: {player: 3}
`

//go:embed scaffold/world.py
var worldProgram []byte

// Scaffold writes a team to start from, in the user's folder or the workspace's, and returns its path. It overwrites nothing.
func (f Folders) Scaffold(name string, origin Origin) (string, error) {
	return f.write(name, origin, locale.F(scaffold, name), nil)
}

// ScaffoldWorld writes a world and its team into the workspace, since the sandbox sees no other folder.
func (f Folders) ScaffoldWorld(name string) (teamFile, program string, err error) {
	program = "worlds/" + name + ".py"
	teamFile, err = f.write(name, FromWorkspace, fmt.Sprintf(worldScaffold, program), func(root *os.Root) error {
		if err := errors.Join(root.MkdirAll("worlds", 0o755), create(root, program, worldProgram)); err != nil {
			return locale.Errorf("cannot write %s; choose another name: %w", program, err)
		}
		return nil
	})
	return teamFile, program, err
}

// write calls first, if it is not nil, once the name is known to be free.
func (f Folders) write(name string, origin Origin, text string, first func(*os.Root) error) (string, error) {
	if !ValidName(name) {
		return "", locale.Errorf("%q cannot be a team's name; %w", name, errNameRule)
	} else if taken := Named(f.owners(), name); taken.Path != "" {
		return "", locale.Errorf("there is already a %s team %q, in %s; choose another name, and say `extends: %s` to build on it", locale.Name(string(taken.Origin)), taken.Name, taken.Path, taken.Name)
	}
	// A repository's links must not lead the new files out of it.
	folder, top := f.User, f.User
	if origin == FromWorkspace {
		folder, top = f.Workspace, filepath.Dir(filepath.Dir(f.Workspace))
	}
	if err := os.MkdirAll(top, 0o700); err != nil {
		return "", err
	}
	root, err := os.OpenRoot(top)
	if err != nil {
		return "", err
	}
	defer root.Close()
	if first != nil {
		if err := first(root); err != nil {
			return "", err
		}
	}
	within, _ := filepath.Rel(top, folder) // top is folder or above it
	if err := root.MkdirAll(within, 0o755); err != nil {
		return "", locale.Errorf("cannot make the folder %s: %w", folder, err)
	}
	if err := create(root, filepath.Join(within, schemaFile), Schema()); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return filepath.Join(folder, name+".yaml"), create(root, filepath.Join(within, name+".yaml"), []byte(schemaLine+text))
}

func create(root *os.Root, path string, data []byte) error {
	created, err := root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = created.Write(data)
	return errors.Join(err, created.Close())
}
