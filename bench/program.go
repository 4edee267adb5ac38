package main

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"text/template"
)

//go:embed texts drivers/*.py
var embedded embed.FS

const quantities = `length:m mass:g duration:s current:A amount:mol luminosity:cd frequency:Hz force:N pressure:Pa energy:J
	power:W charge:C voltage:V capacitance:F resistance:ohm conductance:S flux:Wb inductance:H volume:L dose:Gy`

// module is one source file of the program. It has one test file.
type module struct {
	Number               int
	Name, Quantity, Unit string
	Imports              []string
}

func (m module) File() string { return m.Name + ".py" }
func (m module) IsMain() bool { return m.Name == "main" }

// program is a unit converter, and all that a model says about it. Each module comes after those that it imports.
type program struct {
	Modules []module
	texts   *template.Template
}

func newProgram(files int) (program, error) {
	all := strings.Fields(quantities)
	if files < 1 || files > len(all) {
		return program{}, fmt.Errorf("a program has 1 to %d files, not %d", len(all), files)
	}
	texts, err := template.ParseFS(embedded, "texts/*")
	p := program{texts: texts}
	var names []string
	for i, entry := range all[:files] {
		quantity, unit, _ := strings.Cut(entry, ":")
		m := module{Number: i + 1, Name: quantity, Quantity: quantity, Unit: unit}
		if m.Number == files {
			m.Name, m.Imports = "main", names
		}
		p.Modules, names = append(p.Modules, m), append(names, m.Name)
	}
	return p, err
}

// IsLarge follows the rule in the default team's prompt.
func (p program) IsLarge() bool { return len(p.Modules) > 5 }

func (p program) only(fits func(module) bool) program {
	p.Modules = slices.DeleteFunc(slices.Clone(p.Modules), func(m module) bool { return !fits(m) })
	return p
}

func (p program) text(name string) (string, error) { return p.render(name, p) }

func (p program) render(name string, data any) (string, error) {
	var text strings.Builder
	err := p.texts.ExecuteTemplate(&text, name, data)
	return text.String(), err
}

// verify checks that every source and test file is somewhere under dir, unchanged, and that the tests pass there.
func (p program) verify(dir string) error {
	paths := map[string]string{}
	if err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		paths[filepath.Base(path)] = path
		return err
	}); err != nil {
		return err
	}
	for _, m := range p.Modules {
		for kind, name := range map[string]string{"source": m.File(), "test": "test_" + m.File()} {
			want, err := p.render(kind, m)
			if err != nil {
				return err
			}
			if got, _ := os.ReadFile(paths[name]); !strings.Contains(string(got), strings.TrimSpace(want)) {
				return fmt.Errorf("%s was not delivered as the model wrote it", name)
			}
		}
	}
	tests := osexec.Command("python3", "-m", "unittest", "discover", filepath.Dir(paths["test_main.py"]))
	tests.Dir = filepath.Dir(paths["main.py"])
	if output, err := tests.CombinedOutput(); err != nil {
		return fmt.Errorf("the delivered tests fail: %w\n%s", err, output)
	}
	return nil
}
