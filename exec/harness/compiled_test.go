package harness

import (
	"os"
	osexec "os/exec"
	"strings"
	"testing"

	"teamtui/exec/script"
	"teamtui/exec/workspace"
)

func TestGo(t *testing.T) {
	const header = "package c\nimport \"testing\"\n"
	p := newProject(t, files{
		"m/go.mod": "module x.org/c\ngo 1.22\n", "m/c.go": "package c\nfunc Div(n int) int { for n < 0 {}; return 6 / n }\n",
		"m/c_test.go": header + `func TestOK(t *testing.T) { t.Log("quiet") }
func TestSub(t *testing.T) { t.Run("a", func(t *testing.T) {}); t.Run("b", func(t *testing.T) { t.Errorf("got \"<%d>\"", Div(1)) }) }
func TestSkip(t *testing.T) { t.Skip("no database") }
func TestPanic(t *testing.T) { t.Run("zero", func(t *testing.T) { Div(0) }) }
func TestHang(t *testing.T) { Div(-1) }
`, "m/bad/b_test.go": header + "func TestB(t *testing.T) { nothing() }\n", "Makefile": "test:\n\tcd m && go test -v -run OK\n",
	}, "go", "make")
	cache, err := osexec.Command("go", "env", "GOCACHE").Output() // or the standard library would be built anew
	p.must(err)
	p.spec.Exchange = []string{workspace.RealPath(strings.TrimSpace(string(cache)))}
	p.check.Before = "export GOFLAGS=-vet=off GOCACHE=" + script.Quote(p.spec.Exchange[0])
	v := p.expect("cd m && go test ./...", failed, "passed x.org/c.TestOK", "assertion x.org/c.TestSub", "passed x.org/c.TestSub/a", "assertion x.org/c.TestSub/b",
		"skipped x.org/c.TestSkip", "crash x.org/c.TestPanic", "crash x.org/c.TestPanic/zero", "set-up x.org/c/bad")
	p.has(v, "x.org/c.TestSkip", "m/c_test.go", "no database")
	p.has(v, "x.org/c/bad", "", "undefined: nothing")
	p.shows("undefined: nothing", "s)\n    --- FAIL: TestSub/b (", "s)\n        c_test.go:4: got \"<6>\"\n", "panic: runtime error", "x.org/c/bad [build failed]")
	if strings.Contains(p.output, "quiet") || strings.Contains(p.output, "=== RUN") || !v.Partial {
		t.Errorf("partial is %v, after\n%s", v.Partial, p.output)
	}
	p.expect("make", passed, "passed x.org/c.TestOK")
	p.shows("=== RUN   TestOK", "quiet")
	p.expect("go -C m test -run Skip", noTests, "skipped x.org/c.TestSkip")
	p.hang("cd m; go test -run Hang", "x.org/c.TestHang")
	p.only("x.org/c.TestOK")
	program, _ := osexec.LookPath("go")
	p.expect("cd m\n"+program+" test .", passed, "passed x.org/c.TestOK")
}

func TestCargo(t *testing.T) {
	p := newProject(t, files{"Cargo.toml": "[package]\nname = 'clock'\nversion = '0.1.0'\nedition = '2021'\n[lib]\ndoctest = false\n", "src/lib.rs": `pub fn div(n: i32) -> i32 { 6 / n }
#[cfg(test)]
mod tests {
    #[test] fn ok() {}
    #[test] fn wrong() { assert_eq!(super::div(1), 2) }
    #[test] fn crash() { super::div(0); }
    #[test] #[ignore = "slow"] fn later() {}
    #[test] #[should_panic] fn calm() {}
}
`, "tests/it.rs": "#[test] fn whole() { assert!(clock::div(6) == 1) }\n"}, "cargo")
	all := []string{
		"passed clock::tests::ok", "assertion clock::tests::wrong", "crash clock::tests::crash", "skipped clock::tests::later", "assertion clock::tests::calm", "passed it::whole",
	}
	p.has(p.expect("cargo test -q --no-fail-fast", failed, all...), "clock::tests::later", "", "slow")
	p.shows("test result: FAILED")
	p.expect("cargo test --no-fail-fast -- --nocapture --test-threads 1", failed, all...)
	p.expect("cargo test nothing", noTests)
	p.write("src/lib.rs", "(")
	p.expect("cargo test", failed, "set-up clock")
}

func TestCTest(t *testing.T) {
	p := newProject(t, files{"CMakeLists.txt": `cmake_minimum_required(VERSION 3.10)
project(c NONE)
enable_testing()
add_test(NAME ok COMMAND true)
add_test(NAME wrong COMMAND false)
add_test(NAME aborts COMMAND sh -c "kill -ABRT $$")
add_test(NAME crash COMMAND sh -c "kill -SEGV $$")
add_test(NAME missing COMMAND no-such-program)
add_test(NAME later COMMAND false)
set_tests_properties(later PROPERTIES SKIP_RETURN_CODE 1)
`}, "ctest", "make")
	all := []string{"passed ok", "assertion wrong", "assertion aborts", "crash crash", "set-up missing", "skipped later"}
	p.expect("cmake -S . -B build\nctest --test-dir build || true", failed, all...)
	p.expect("make -C build test", failed, all...)
	p.expect("ctest", noTests)
}

func TestBats(t *testing.T) {
	p := newProject(t, files{
		"test/t.bats":  "@test \"ok\" { true; }\n@test \"wrong\" { [ a = b ]; }\n@test \"missing\" { no-such-program; }\n@test \"later\" { skip soon; }\n",
		"package.json": `{"scripts": {"test": "node_modules/bats/bin/bats test"}}`,
	}, "npm").withRunners()
	for _, script := range []string{"node_modules/bats/bin/bats test/t.bats", "npm test"} {
		v := p.expect(script, failed, "passed test/t.bats > ok", "assertion test/t.bats > wrong", "set-up test/t.bats > missing", "skipped test/t.bats > later")
		p.has(v, "test/t.bats > later", "test/t.bats", "soon")
		p.shows("not ok 2 wrong")
	}
	p.expect("node_modules/bats/bin/bats -f later test", noTests, "skipped test/t.bats > later")
}

// javaProject downloads JUnit and the build tool's plugins, so it is made only on request.
func javaProject(t *testing.T, program, manifest, text string) *project {
	if os.Getenv("TEAMTUI_TEST_JAVA") == "" {
		t.Skip("TEAMTUI_TEST_JAVA is not set")
	}
	p := newProject(t, files{manifest: text, "src/main/java/c/Clock.java": "package c;\nclass Clock { static int div(int n) { return 6 / n; } }\n",
		"src/test/java/c/ClockTest.java": `package c;
import org.junit.jupiter.api.*;
class ClockTest {
  @Test void ok() {}
  @Test void wrong() { Assertions.assertEquals(2, Clock.div(1)); }
  @Test void crash() { Clock.div(0); }
  @Test @Disabled void later() {}
}
`}, program)
	p.spec.Network = true
	return p
}

func (p *project) expectJava(command string) {
	p.t.Helper()
	v := p.expect(command, failed, "passed c.ClockTest.ok", "assertion c.ClockTest.wrong", "crash c.ClockTest.crash", "skipped c.ClockTest.later")
	p.has(v, "c.ClockTest.ok", "src/test/java/c/ClockTest.java", "")
	p.write("src/test/java/c/ClockTest.java", "package c;\nclass ClockTest { @org.junit.jupiter.api.Test void ok() {} }\n")
	for range 2 { // the second time, all is up to date
		p.expect(command, passed, "passed c.ClockTest.ok")
	}
	p.write("src/test/java/c/ClockTest.java", "(")
	p.expect(command, failed, "set-up script")
	p.must(os.Remove(p.dir + "/src/test/java/c/ClockTest.java"))
	p.expect("rm -rf target build\n"+command, noTests)
}

func TestMaven(t *testing.T) {
	javaProject(t, "mvn", "pom.xml", `<project><modelVersion>4.0.0</modelVersion><groupId>c</groupId><artifactId>c</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.10.2</version></dependency></dependencies>
<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin></plugins></build></project>`).expectJava("mvn -B -q test")
}

func TestGradle(t *testing.T) {
	javaProject(t, "gradle", "build.gradle", `plugins { id 'java' }
repositories { mavenCentral() }
dependencies {
  testImplementation 'org.junit.jupiter:junit-jupiter:5.10.2'
  testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
}
test { useJUnitPlatform() }
`).expectJava("gradle test")
}
