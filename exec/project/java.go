package project

import (
	"path"
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

var (
	jvmExtensions  = []string{".java", ".kt", ".groovy", ".scala"}
	gradleSettings = []string{"settings.gradle", "settings.gradle.kts"}

	maven = language{
		name: "maven", manifests: []string{"pom.xml"}, extensions: jvmExtensions, isPart: isMavenModule,
		tests: func(u *unit) string {
			return jvmTests(u, "mvn", "mvnw", "--batch-mode --no-transfer-progress --fail-at-end test")
		},
	}
	gradle = language{
		name: "gradle", manifests: append([]string{"build.gradle", "build.gradle.kts"}, gradleSettings...), extensions: jvmExtensions,
		isPart: func(f folder, parent *unit) bool {
			return slices.ContainsFunc(gradleSettings, parent.has) && !slices.ContainsFunc(gradleSettings, f.has)
		},
		tests: func(u *unit) string { return jvmTests(u, "gradle", "gradlew", "--continue test") },
	}

	jvmTestFile = lazy.Regexp(`(?:^|/)test/`)
	mavenModule = lazy.Regexp(`<(?:module|subproject)>\s*([^<\s]+)`)
)

// isMavenModule reports whether a pom on the way from the parent lists the folder.
func isMavenModule(f folder, parent *unit) bool {
	for dir := range above(parent.pathTo(f)) {
		if slices.ContainsFunc(captured(mavenModule, parent.text(dir+"pom.xml")), func(module string) bool {
			return path.Join(dir, strings.TrimSuffix(module, "/pom.xml")) == parent.pathTo(f)
		}) {
			return parent.has("pom.xml")
		}
	}
	return false
}

// jvmTests prefers the project's wrapper, which runs the version that the project is built with.
func jvmTests(u *unit, program, wrapper, arguments string) string {
	if !slices.ContainsFunc(u.language.manifests, u.has) || !slices.ContainsFunc(u.sources, jvmTestFile().MatchString) {
		return ""
	}
	if u.has(wrapper) {
		program = "./" + wrapper
	}
	return program + " " + arguments
}
