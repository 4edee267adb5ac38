package project

import (
	"slices"

	"teamtui/internal/lazy"
)

var (
	jvmExtensions = []string{".java", ".kt", ".groovy", ".scala"}
	jvmTestFile   = lazy.Regexp(`(?:^|/)test/`)
)

func mavenTests(f folder) string {
	return jvmTests(f, "mvn", "mvnw", "--batch-mode --no-transfer-progress --fail-at-end test", "pom.xml")
}

func gradleTests(f folder) string {
	return jvmTests(f, "gradle", "gradlew", "--continue test", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
}

// jvmTests prefers the project's wrapper, which runs the version that the project is built with.
func jvmTests(f folder, program, wrapper, arguments string, manifests ...string) string {
	if !slices.ContainsFunc(manifests, f.has) || !slices.ContainsFunc(f.sources, jvmTestFile().MatchString) {
		return ""
	}
	if f.has(wrapper) {
		program = "./" + wrapper
	}
	return program + " " + arguments
}
