package project

import (
	"slices"

	"teamtui/internal/lazy"
)

var (
	jvmSource   = lazy.Regexp(`\.(?:java|kt|groovy|scala)$`)
	jvmTestFile = lazy.Regexp(`(?:^|/)test/.*\.(?:java|kt|groovy|scala)$`)
)

func mavenTests(f folder) string {
	return jvmTests(f, "mvn", "mvnw", "--batch-mode --no-transfer-progress --fail-at-end test", "pom.xml")
}

func gradleTests(f folder) string {
	return jvmTests(f, "gradle", "gradlew", "--continue test", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
}

// jvmTests prefers the project's wrapper, which runs the version that the project is built with.
func jvmTests(f folder, program, wrapper, arguments string, manifests ...string) string {
	if !slices.ContainsFunc(manifests, f.has) || len(f.matching(jvmTestFile)) == 0 {
		return ""
	}
	if f.has(wrapper) {
		program = "./" + wrapper
	}
	return program + " " + arguments
}
