package verdict

import (
	"slices"
	"strings"
	"testing"
)

var sources = map[string]struct {
	text string
	want []string
}{
	"test_a.py": {`import pytest
TEXT = """
def test_in_text(): pass
"""
# def test_out(): pass
@pytest.fixture
def test_client(): pass

# From the request.
@pytest.mark.parametrize("m", [
1, 2])
def test_hm(m):
    def test_nested(): pass
    assert m

class Helper:
    def test_no(self): pass
class T(Helper, unittest.TestCase):
    async def test_method(self):
        pass
`, []string{"test_hm", "test_method"}},
	"conftest.py": {"def test_x(): pass\n", nil},
	"a_test.go": {"package a\nfunc TestMain(m *testing.M) {}\nfunc Testing(t *testing.T) {}\nconst s = `\nfunc TestText(t *testing.T) {}`\n" +
		"func TestHM(t *testing.T) {\n\tprint(\"}\")\n}\n", []string{"TestHM"}},
	"lib.rs": {"fn f<'a>(x: &'a str) {}\n// #[test]\nfn no() {}\n#[test]\n#[should_panic(expected = \"]\")]\nfn hm() {}\n#[tokio::test]\nasync fn later() {}\n",
		[]string{"hm", "later"}},
	"ClockTest.java": {"class ClockTest {\n/* @Test void no() {} */\n@DisplayName(\"pads minutes\")\n@Test\npublic void hm() throws E {}\n@TestFactory void made() {}\n}",
		[]string{"hm"}},
	"c.test.ts": {"// it('out', f)\nconst s = \"it('text', f)\"\nif (/'/.test('x')) f()\ntest(`made ${n}`, f)\nit('a' + b, f)\ntest.each([1])('n %s', f)\n" +
		"describe('clock', () => {\n  it.skip('it\\'s hm', () => {\n  })\n  test(\"分\", f)\n})\n", []string{"it's hm", "分"}},
	"t.bats": {"# @test \"out\" {\n@test \"hm\" {\n  cat <<EOF\n@test \"text\" {\nEOF\n}\n@test \"made $n\" {\n}\n@test 'short' { true; }\n", []string{"hm", "short"}},
}

func TestDeclaredFindsOnlySureTests(t *testing.T) {
	for file, source := range sources {
		var names []string
		for _, d := range Declared(file, source.text) {
			names = append(names, d.Name)
		}
		if !slices.Equal(names, source.want) {
			t.Errorf("%s: got %q, want %q", file, names, source.want)
		}
	}
}

func TestDeclarationHasItsTextAndLine(t *testing.T) {
	d := Declared("test_a.py", sources["test_a.py"].text)[0]
	if d.Line != 12 || !strings.HasPrefix(d.Text, "# From the request.\n@") || !strings.HasSuffix(d.Text, "assert m") {
		t.Errorf("got %+v", d)
	}
	if d := Declared("a_test.go", sources["a_test.go"].text)[0]; d.Text != "func TestHM(t *testing.T) {\n\tprint(\"}\")\n}" {
		t.Errorf("got %q", d.Text)
	}
}

func TestDeclarationMatchesItsResults(t *testing.T) {
	for _, c := range []struct {
		file string
		test Test
		want bool
	}{
		{"test_a.py", Test{Name: "test_a.py::test_hm[1]", File: "test_a.py"}, true},
		{"test_a.py", Test{Name: "test_a.py::test_hm_more"}, false},
		{"test_a.py", Test{Name: "test_hm.py::test_other"}, false},
		{"test_a.py", Test{Name: "test_b.py::test_hm", File: "test_b.py"}, false},
		{"test_a.py", Test{Name: "test_a.py", File: "test_a.py", Script: true}, true},
		{"test_a.py", Test{Name: "true", Script: true}, false},
		{"a_test.go", Test{Name: "a.TestHM/sub"}, true},
		{"lib.rs", Test{Name: "clock::tests::hm"}, true},
		{"ClockTest.java", Test{Name: "ClockTest.pads minutes"}, true},
		{"c.test.ts", Test{Name: "dist/c.test.js > clock > it's hm", File: "dist/c.test.js"}, true},
		{"c.test.ts", Test{Name: "c.test.ts > it's hm again"}, false},
	} {
		if got := NewIndex([]Test{c.test}).ResultsOf(Declared(c.file, sources[c.file].text)[0]) != nil; got != c.want {
			t.Errorf("%s and %q: got %v", c.file, c.test.Name, got)
		}
	}
}

func FuzzDeclared(f *testing.F) {
	for file, source := range sources {
		f.Add(file, source.text)
	}
	f.Fuzz(func(t *testing.T, file, source string) {
		for _, d := range Declared(file, source) {
			if d.Line < 1 || !strings.Contains(source, d.Text) {
				t.Errorf("got %+v", d)
			}
		}
	})
}
