package harness

import "testing"

const clockPy = "def hm(m):\n    while m < 0:\n        pass\n    assert m != 7\n    return '%dh%02d' % (60 // 60 * m // 60, m % 60 + 0 // m)\n"

func TestPytest(t *testing.T) {
	p := newProject(t, files{"clock.py": clockPy, "test_hang.py": "import clock\ndef test_ok(): pass\ndef test_hang(): clock.hm(-1)\n", "tests/test_a.py": `import subprocess, sys, pytest, clock
class TestClock:
    @pytest.mark.parametrize("m", [1, 2])
    def test_hm(self, m): assert clock.hm(m) == "0h01"
def test_raises():
    with pytest.raises(ValueError): clock.hm(1)
def test_crash(): clock.hm(0)
def test_codes_own_assert(): clock.hm(7)
def test_missing(): clock.nothing()
def test_arguments(): clock.hm()
def test_program(): assert subprocess.run([sys.executable, "-c", "import nothing"]).returncode == 0
def test_nested(): subprocess.run([sys.executable, "-m", "pytest", "-k", "crash", __file__])
def test_skip(): pytest.skip("no hunter2")
@pytest.mark.xfail
def test_xfail(): assert 0
`, "broken/test_b.py": "import nothing\n", "quits/test_c.py": "import os\ndef test_c(): os._exit(0)\n"}).withRunners()
	const a = " tests/test_a.py::"
	all := []string{
		"passed" + a + "TestClock::test_hm[1]", "assertion" + a + "TestClock::test_hm[2]", "assertion" + a + "test_raises", "crash" + a + "test_crash",
		"crash" + a + "test_codes_own_assert", "set-up" + a + "test_missing", "set-up" + a + "test_arguments", "set-up" + a + "test_program",
		"passed" + a + "test_nested", "skipped" + a + "test_skip", "skipped" + a + "test_xfail",
	}
	v := p.expect("python -m pytest -q tests --junitxml=own.xml || ls", failed, all...)
	p.has(v, "tests/test_a.py::test_skip", "tests/test_a.py", "no [secret]")
	p.shows("7 failed, 2 passed", "own.xml")
	if v.Partial {
		t.Error("a whole run is partial")
	}
	p.expect("python -m pytest -n 2 tests", failed, all...)
	if v := p.expect("pytest broken", failed, "set-up broken/test_b.py"); !v.Partial {
		t.Error("a run that stopped is whole")
	}
	p.expect("pytest quits", failed, "crash quits/test_c.py::test_c")
	p.expect("pytest nowhere", failed, "set-up script")
	p.expect("python -m pytest tests --collect-only", noTests)
	p.expect("python -m pytest tests -k nothing", noTests)
	p.expect("python -m pytest tests -k test_skip", noTests, "skipped"+a+"test_skip")
	p.hang("python -m pytest test_hang.py", "test_hang.py::test_hang")
	p.only("tests/test_a.py::test_crash")
	p.expect("python -m pytest tests", failed, "crash"+a+"test_crash")
}

func TestPytestIsFoundByAnyWay(t *testing.T) {
	p := newProject(t, files{
		"src/clock.py": "import sys\ndef main(): sys.exit(0)\n", "src/sitecustomize.py": "print('own site')\n", "sub/test_a.py": "import clock\ndef test_a(): pass\n" +
			"def test_b():\n    import pytest\n    with pytest.raises(SystemExit): clock.main()\n",
		"Makefile": "a:\n\tPYTHONPATH=src pytest -k test_a.py\nb:\n\tPYTHONPATH=src .venv/bin/python -m pytest\n", "run.sh": "export PYTHONPATH=src\npython3 -m pytest\n",
	}, "make").withRunners()
	both := []string{"passed sub/test_a.py::test_a", "passed sub/test_a.py::test_b"}
	for _, script := range []string{
		"make a", "sh run.sh", "cd sub && PYTHONPATH=../src ../.venv/bin/python -m pytest", "export PYTHONPATH=src\npytest -k 'not test_b'\npytest",
	} {
		p.expect(script, passed, both...)
		p.shows("own site")
	}
	p.expect("make b", passed, "passed sub.test_a.test_a", "passed sub.test_a.test_b")
	p.expect("make a\n[ a = b ]", failed, append(both, "assertion script")...)
}

func TestPytestShowsWhatItsSettingsLeaveOut(t *testing.T) {
	p := newProject(t, files{
		"test_a.py": "import pytest\n@pytest.mark.parametrize('m', [1, 125])\ndef test_a(m): pass\ndef test_b(): pass\n", "pytest.ini": "[pytest]\naddopts = -k 'not 125'\n",
	}).withRunners()
	p.expect("python -m pytest", passed, "passed test_a.py::test_a[1]", "skipped test_a.py::test_a[125]", "passed test_a.py::test_b")
	p.expect("pytest -k test_b", passed, "passed test_a.py::test_b")
	p.expect("pytest test_a.py::test_b", passed, "passed test_a.py::test_b")
}

func TestUnittest(t *testing.T) {
	p := newProject(t, files{"clock.py": clockPy, "quits.py": "raise SystemExit\n", "bad/test_b.py": "import nothing\n", "q_test.py": "import quits\n", "test_a.py": `import unittest, clock
class T(unittest.TestCase):
    def test_ok(self): self.assertEqual(clock.hm(125), "2h05")
    def test_sub(self):
        for m in 1, 2:
            with self.subTest(m): self.assertEqual(clock.hm(m), "0h02")
    def test_crash(self): clock.hm(0)
    @unittest.skip("later")
    def test_skip(self): pass
if __name__ == "__main__":
    unittest.main()
`}, "python3")
	for _, script := range []string{"python3 -m unittest", "python3 test_a.py"} {
		p.expect(script, failed, "passed test_a.py::T::test_ok", "assertion test_a.py::T::test_sub", "crash test_a.py::T::test_crash", "skipped test_a.py::T::test_skip")
		p.shows("FAILED (failures=1, errors=1, skipped=1)")
	}
	p.expect("python3 -m unittest discover -s bad", failed, "set-up bad/test_b.py")
	p.expect("python3 -m unittest q_test", failed, "set-up q_test.py")
	p.expect("python3 -m unittest -k nothing", noTests)
	p.only("test_a.py::T::test_ok")
	p.expect("python3 test_a.py", passed, "passed test_a.py::T::test_ok")
}

func TestDjango(t *testing.T) {
	p := newProject(t, files{"settings.py": "SECRET_KEY = 'k'\n", "test_a.py": "from django.test import SimpleTestCase as S\n" +
		"class A(S):\n    def test_a(self): pass\nclass B(S):\n    def test_b(self): self.skipTest('no')\n"}).withRunners()
	for _, options := range []string{"", " --parallel 2"} {
		p.expect("python -m django test --settings settings"+options, passed, "passed test_a.py::A::test_a", "skipped test_a.py::B::test_b")
	}
}

func TestPythonScripts(t *testing.T) {
	p := newProject(t, files{
		"clock.py": clockPy + "if __name__ == '__main__':\n    import sys\n    print(hm(int(sys.argv[1])))\n    sys.exit(0)\n",
		"exits.py": "import os, sys\ndef plain(): sys.exit()\ndef builtin(): exit()\ndef hard(): os._exit(0)\ndef raises(): raise SystemExit\n", "bad.py": "1 / 0\n",
	}, "python3")
	for source, want := range map[string]string{
		"assert clock.hm(125) == '2h05'": "passed", "sys.exit(0)": "passed", "def main(): raise SystemExit\nmain()": "passed", "exit()": "passed",
		"try: exits.plain()\nexcept SystemExit: pass\nraise SystemExit": "passed",
		"assert clock.hm(1) == ''":                                      "assertion", "sys.exit(1)": "assertion", "raise ValueError('wrong')": "assertion",
		"clock.hm(0)": "crash", "clock.nothing": "set-up", "import bad": "set-up", "(": "set-up",
		"exits.plain()": "set-up", "exits.hard()": "set-up", "exits.builtin()\nsys.exit(1)": "set-up", "exits.raises()": "set-up",
	} {
		p.write("test_s.py", "import sys, clock, exits\n"+source+"\n")
		status := failed
		if want == "passed" {
			status = passed
		}
		p.expect("python3 test_s.py", status, want+" test_s.py")
	}
	p.expect(`[ "$(python3 clock.py 125)" = 2h05 ]`, passed, "passed script")
	p.expect(`[ "$(python3 clock.py 1)" = 2h05 ]`, failed, "assertion script")
	p.expect(`[ "$(python3 clock.py 0 2>&1)" = 2h05 ]`, failed, "crash script")
	p.expect(`[ "$(python3 nothing.py 2>&1)" = 2h05 ]`, failed, "set-up script")
	p.expect(`python3 -c 'import clock; assert clock.hm(1) == ""'`, failed, "assertion script")
	p.expect("python3 - <<E\nimport exits\nexits.plain()\nE", failed, "set-up script")
	p.write("test_s.py", "import exits\nexits.plain()\n")
	p.expect("python3 -m test_s", failed, "set-up script")
	p.expect("python3 -m nothing 2>/dev/null", failed, "set-up script")
	p.expect("python3 --version", passed, "passed script")
}
