package script

import (
	"strings"
	"testing"
)

func expect(t *testing.T, is func(string) bool, yes, no []string) {
	t.Helper()
	for want, inputs := range map[bool][]string{true: yes, false: no} {
		for _, input := range inputs {
			if is(input) != want {
				t.Errorf("%.80q: want %v", input, want)
			}
		}
	}
}

func TestUsesNetwork(t *testing.T) {
	expect(t, UsesNetwork, []string{
		"pip install pygame", "pip3.11 -q install x", "python3 -m pip install -r r.txt", ".venv/bin/pip install x", "A=1 sudo -u me -H pip install x",
		"cd web && npm ci", "npm --prefix web i", "yarn", "pnpm add x", "npx jest", "uv pip install x", "uv sync", "uv run --with x a.py", "poetry install",
		"mise install", "corepack install", "./mvnw -B dependency:go-offline",
		"go mod tidy", "go get x", "cargo +nightly add x", "conda install -y x", "gem install x", "sudo apt-get -y install x", "bash -c 'pip install x'",
		"python -c 'import x' || pip install x", "if true; then\r\n pip install x\r\nfi", "x=$(npm install)", "pip install x\nif (", "env A=1 'pip' install x",
	}, []string{
		"", "echo pip install x", "# pip install x", "curl localhost:8000", "pip list", "pip show install", "npm test", "npm run install", "go test ./...",
		"go mod init x", "cargo test", "python app.py install", "python app.py -m pip install", "cat <<E\npip install x\nE", "command -v npx", "yarn --version", "uv venv",
		strings.Repeat("( ", 3<<20),
	})
}

func TestIsTest(t *testing.T) {
	expect(t, IsTest, []string{
		"test_a.py", "./tests/helper.py", "pkg/a_test.go", "src/a.test.tsx", "a.spec.js", "web/__tests__/a.js", "src/test/java/A.java", "ATest.java",
		"spec/a_spec.rb", "pkg/testdata/in.txt", "Tests/A.cs", "app/tests.py", "test.js",
	}, []string{"contest.py", "latest/a.py", "testing.py", "Latest.java", "docs/spec.md", "api.spec.yaml", "main.go", "tests/../a.py", "testimonials.html"})
}

func TestIsTestConfig(t *testing.T) {
	expect(t, IsTestConfig, []string{
		"conftest.py", "tests/conftest.py", "pytest.ini", "tox.ini", "jest.config.js", "vitest.config.mts", ".mocharc.json", "sitecustomize.py",
		"unittest.py", "pytest.py", "unittest/__main__.py",
	}, []string{"config.py", "test_a.py", "package.json", "my_pytest.py"})
}

func TestSignatureFollowsTheFailureNotTheRun(t *testing.T) {
	first := Signature("File \"/tmp/a1/t.py\", line 3\n<A at 0x7f00aa10> 1 != 2\n==== 1 failed in 0.03s ====\n")
	if again := Signature("File \"/tmp/zz/t.py\", line 9\r\n<A at 0x7f99bb20> 1 != 2\r\n=== 1 failed in 10.50s ===\r\n"); again != first {
		t.Error("the same failure has two signatures")
	}
	if other := Signature("File \"/tmp/a1/t.py\", line 3\n<A at 0x7f00aa10> 1 != 3\n==== 1 failed in 0.03s ====\n"); other == first {
		t.Error("two failures have one signature")
	}
}
