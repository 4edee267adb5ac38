package notebook

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"teamtui/exec/display"
	"teamtui/exec/kernel"
	"teamtui/exec/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Main()
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return content
}

func saveAs(t *testing.T, want, dir, owner string, cells []Cell) {
	t.Helper()
	if got, err := Save(dir, owner, cells); got != want || err != nil {
		t.Fatalf("saved as %q, %v; want %q", got, err, want)
	}
}

func TestSaveSparesOthersWork(t *testing.T) {
	dir, cells := t.TempDir(), []Cell{{Markdown: "# Plan"}, {}, {Code: "x = 1\r\nx # \xff"}}
	saveAs(t, "analysis.ipynb", dir, "a", cells)
	first := read(t, dir, "analysis.ipynb")
	saveAs(t, "analysis.ipynb", dir, "a", cells[:1])
	saveAs(t, "analysis.ipynb", dir, "a", cells)
	if !bytes.Equal(first, read(t, dir, "analysis.ipynb")) {
		t.Error("the same cells gave other bytes")
	}
	saveAs(t, "analysis-2.ipynb", dir, "b", cells)

	edited := bytes.Replace(first, []byte("x = 1"), []byte("x = 2"), 1)
	must(t, os.WriteFile(dir+"/analysis.ipynb", edited, 0o600))
	must(t, os.Symlink("target", dir+"/analysis-3.ipynb"))
	saveAs(t, "analysis-4.ipynb", dir, "a", cells)
	if _, err := os.Stat(dir + "/target"); err == nil || !bytes.Equal(edited, read(t, dir, "analysis.ipynb")) {
		t.Error("a link was followed, or an edit was lost")
	}
	must(t, os.Remove(dir+"/analysis.ipynb"))
	saveAs(t, "analysis-4.ipynb", dir, "a", cells)
}

func picture(t *testing.T, width int) display.Output {
	var encoded bytes.Buffer
	must(t, png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, 1))))
	return display.Output{Kind: display.Shown, PNG: encoded.Bytes()}
}

func TestSavePlots(t *testing.T) {
	dir := t.TempDir()
	save := func(name string, outputs []display.Output, want ...string) {
		t.Helper()
		if got, err := SavePlots(dir, name, outputs); !slices.Equal(got, want) || err != nil {
			t.Fatalf("saved %q, %v; want %q", got, err, want)
		}
	}
	two := []display.Output{picture(t, 1), {Text: "words"}, picture(t, 2)}
	save("t", nil)
	save("../销量 a", two[:1], "plots/销量-a-1.png")
	theirs := picture(t, 9).PNG
	must(t, os.WriteFile(dir+"/plots/t-1.png", theirs, 0o600))
	save("t", two, "plots/t-2.png", "plots/t-3.png")
	save("t", two[1:], "plots/t-2.png")
	saved, err := png.Decode(bytes.NewReader(read(t, dir, "plots/t-2.png")))
	must(t, err)
	if _, err := os.Stat(dir + "/plots/t-3.png"); err == nil || saved.Bounds().Dx() != 2 || !bytes.Equal(theirs, read(t, dir, "plots/t-1.png")) {
		t.Error("want their image kept, the second replaced and the third removed")
	}

	linked := t.TempDir()
	must(t, os.Symlink(".", linked+"/plots"))
	if _, err := SavePlots(linked, "t", two); err == nil || !strings.Contains(err.Error(), "link") {
		t.Errorf("through a link: %v", err)
	}
}

func figuresIn(t *testing.T, content []byte) (figures []string) {
	var saved struct {
		Cells []struct {
			Outputs []struct{ Data map[string]multiline }
		}
	}
	must(t, json.Unmarshal(content, &saved))
	for _, cell := range saved.Cells {
		for _, out := range cell.Outputs {
			if figure := out.Data["image/png"]; figure != "" {
				figures = append(figures, strings.TrimSpace(string(figure)))
			}
		}
	}
	return figures
}

func TestJupyterRerunsToTheSameFigures(t *testing.T) {
	venv := os.Getenv("TEAMTUI_TEST_DATA_VENV")
	if venv == "" {
		t.Skip("set TEAMTUI_TEST_DATA_VENV to an environment with ipykernel, pandas, matplotlib, scikit-learn and nbconvert")
	}
	t.Setenv("VIRTUAL_ENV", venv)
	for _, title := range []string{"Wine", "葡萄酒"} {
		dir := t.TempDir()
		box := sandbox.New(sandbox.Config{Workspace: dir, Cache: t.TempDir()})
		k, err := kernel.Start(t.Context(), box, sandbox.Spec{})
		must(t, err)
		t.Cleanup(k.Close)
		cells := []Cell{{Markdown: "# Plan"}}
		for _, code := range []string{
			"from sklearn.datasets import load_wine\ndf = load_wine(as_frame=True).frame\nprint(df.shape)\ndf.head()",
			"df.plot.scatter('alcohol', 'hue', title='" + title + "');",
		} {
			result := k.Run(t.Context(), code, nil)
			if result.Failed {
				t.Fatal(result.Text)
			}
			cells = append(cells, Cell{Code: code, Outputs: result.Outputs})
		}
		saveAs(t, "analysis.ipynb", dir, "a", cells)
		saveAs(t, "analysis-2.ipynb", dir, "b", []Cell{{Code: "1/0", Outputs: k.Run(t.Context(), "1/0", nil).Outputs}})
		before := read(t, dir, "analysis.ipynb")

		cmd := osexec.Command("sh", "-ec", `
python -W error -c 'import json, glob, nbformat, pathlib; [nbformat.validate(json.loads(pathlib.Path(f).read_text())) for f in glob.glob("*.ipynb")]'
jupyter nbconvert --execute --inplace --KernelManager.transport=ipc analysis.ipynb`)
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + venv + "/bin:/usr/bin:/bin", "HOME=" + t.TempDir(), "LANG=C.UTF-8"}
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		after := read(t, dir, "analysis.ipynb")
		if figures := figuresIn(t, before); bytes.Equal(before, after) || len(figures) != 1 || !slices.Equal(figures, figuresIn(t, after)) {
			t.Errorf("%s: the rerun did not draw the same figure", title)
		}
		saveAs(t, "analysis.ipynb", dir, "a", cells)
	}
}

func TestAReportSparesOthersWork(t *testing.T) {
	dir := t.TempDir()
	save := func(want, owner, page string) {
		t.Helper()
		if got, err := SaveReport(dir, owner, []byte(page)); got != want || err != nil {
			t.Fatalf("saved as %q, %v; want %q", got, err, want)
		}
	}
	must(t, os.WriteFile(dir+"/report.html", []byte("mine"), 0o600))
	save("report-2.html", "a", "one")
	save("report-2.html", "a", "two")
	save("report-3.html", "b", "two")
	must(t, os.WriteFile(dir+"/report-2.html", bytes.Replace(read(t, dir, "report-2.html"), []byte("two"), []byte("2"), 1), 0o600))
	save("report-4.html", "a", "three")
	must(t, RemoveReport(dir, "a"))
	must(t, RemoveReport(dir, "a"))
	if left, _ := filepath.Glob(dir + "/*"); len(left) != 3 || string(read(t, dir, "report.html")) != "mine" || read(t, dir, "report-2.html")[0] != '2' {
		t.Errorf("these are left: %q", left)
	}
}
