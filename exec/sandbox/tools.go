package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
)

// A tool says what a program needs to work for a command as it does for the user, with
// a fresh home folder and none of the user's credentials.
type tool struct {
	// marks are the files by which a project shows that it uses the tool. If there are any, only
	// such a project gets lent, shared and adapt, since a cache may hold private packages.
	marks []string
	// lent are the user's folders to read.
	lent []string
	// shared are the user's downloads of the tool itself.
	shared   []share
	settings []setting
	// variables move what the tool writes to where a command can.
	variables variables
	// adapt sets what depends on the user's folders, and returns further paths to read.
	adapt func(variables) []string
}

// A share links what matches a pattern in one of the user's folders into one of the cache,
// so that a tool finds the versions that the user has, and can still install others.
type share struct{ from, pattern, to string }

// A setting copies one of the user's files into the command's home folder or the cache.
type setting struct {
	from, to string
	// keep picks what is known to be public, from a file that may hold anything.
	keep func(string) string
	// own follows the user's settings, and is written even if there are none.
	own string
}

// hostPath returns the value of one of teamtui's own variables, or else the usual path.
func hostPath(variable string, usual ...string) string {
	return cmp.Or(os.Getenv(variable), filepath.Join(usual...))
}

func userConfig() string { return hostPath("XDG_CONFIG_HOME", homeFolder(), ".config") }
func userCache() string  { return hostPath("XDG_CACHE_HOME", homeFolder(), ".cache") }
func userData() string   { return hostPath("XDG_DATA_HOME", homeFolder(), ".local/share") }

// nativeConfig is the folder in a home folder for the programs that follow the habits of macOS there.
func nativeConfig() (usersOwn, inHome string) {
	if runtime.GOOS == "darwin" {
		const name = "Library/Application Support"
		return filepath.Join(homeFolder(), name), name
	}
	return userConfig(), ".config"
}

// gitSettings let git read a repository that seems another user's, and let tests commit in their own.
const gitSettings = "[safe]\ndirectory = *\n[user]\nname = teamtui\nemail = teamtui@localhost\n"

// knownTools is the table of them all.
func knownTools(p plan, secrets []string) []tool {
	home, config := homeFolder(), userConfig()
	native, ownNative := nativeConfig()
	inHome := func(names ...string) string { return filepath.Join(p.home(), filepath.Join(names...)) }
	inCache := func(name string) string { return filepath.Join(p.tools(), name) }

	cargo := hostPath("CARGO_HOME", home, ".cargo")
	corepack := hostPath("COREPACK_HOME", userCache(), "node/corepack")
	gradle := hostPath("GRADLE_USER_HOME", home, ".gradle")
	maven := hostPath("MAVEN_USER_HOME", home, ".m2")
	return []tool{
		{ // git
			settings:  []setting{{to: inHome(".gitconfig"), own: gitSettings}},
			variables: variables{"GIT_OPTIONAL_LOCKS": "0"}, // .git is read-only
		},
		{ // pip
			settings: []setting{
				{from: filepath.Join(home, ".pip/pip.conf"), to: inHome(".pip/pip.conf")},
				{from: filepath.Join(native, "pip/pip.conf"), to: inHome(ownNative, "pip/pip.conf")},
				{from: hostPath("PIP_CONFIG_FILE", config, "pip/pip.conf"), to: inHome(".config/pip/pip.conf")},
			},
			variables: variables{
				"PIP_CACHE_DIR": inCache("pip"), "PIP_DISABLE_PIP_VERSION_CHECK": "1", "PIP_ROOT_USER_ACTION": "ignore",
				"PYTHONDONTWRITEBYTECODE": "1",
			},
		},
		{ // uv
			settings:  []setting{{from: hostPath("UV_CONFIG_FILE", config, "uv/uv.toml"), to: inHome(".config/uv/uv.toml")}},
			variables: variables{"UV_LINK_MODE": "copy"}, // no hard link joins the cache to the workspace
			adapt:     p.adaptUV,
		},
		{ // Poetry
			lent:     []string{p.PoetryEnvironment},
			settings: []setting{{from: poetrySettings(), to: inHome(ownNative, "pypoetry/config.toml")}},
		},
		{ // npm
			settings:  []setting{{from: userNpmrc(), to: inHome(".npmrc")}},
			variables: variables{"npm_config_cache": inCache("npm")},
		},
		{ // Corepack
			shared:   []share{{corepack + "/v1", "*/[0-9]*.*.*", inCache("corepack/v1")}},
			settings: []setting{{from: corepack + "/lastKnownGood.json", to: inCache("corepack/lastKnownGood.json")}},
			variables: variables{
				"COREPACK_HOME": inCache("corepack"), "COREPACK_ENABLE_DOWNLOAD_PROMPT": "0", "COREPACK_ENABLE_AUTO_PIN": "0",
			},
		},
		{ // pnpm
			settings: []setting{{to: inHome(".config/pnpm/rc"), own: pnpmSettings + "store-dir=" + p.pnpmStore() + "\n"}},
		},
		{ // Yarn
			marks: []string{"yarn.lock", ".yarnrc.yml"},
			settings: []setting{
				{from: filepath.Join(home, ".yarnrc"), to: inHome(".yarnrc"), keep: keepLines(classicYarnOption)},
				{from: filepath.Join(home, ".yarnrc.yml"), to: inHome(".yarnrc.yml"), keep: keepYarnOptions},
			},
			// A project that is installed here must not come to depend on teamtui's cache, nor CI freeze its lock file.
			variables: variables{"YARN_ENABLE_GLOBAL_CACHE": "false", "YARN_ENABLE_IMMUTABLE_INSTALLS": "false"},
			adapt:     p.adaptYarn,
		},
		{ // Go
			marks:     []string{"go.mod", "go.work"},
			settings:  []setting{{from: hostPath("GOENV", native, "go/env"), to: inHome(ownNative, "go/env")}},
			variables: variables{"GOCACHE": inCache("go-build"), "GOPATH": inCache("go"), "GOMODCACHE": inCache("go/pkg/mod")},
			adapt:     p.adaptGo,
		},
		{ // Cargo
			settings: []setting{
				{from: cargo + "/config", to: inCache("cargo/config")},
				{from: cargo + "/config.toml", to: inCache("cargo/config.toml")},
			},
			variables: variables{"CARGO_HOME": inCache("cargo")},
			adapt: func(variables) []string {
				if p.copyCrates(cargo, inCache("cargo")); p.hasOwnMounts() {
					return nil
				}
				// Like Yarn it stops at closed settings in a folder above the project.
				return lendIfPublic(secrets, home+"/.cargo/config", home+"/.cargo/config.toml")
			},
		},
		{variables: p.javaVariables()},
		{ // Maven
			marks:     []string{"pom.xml"},
			shared:    []share{{maven + "/wrapper/dists", "*/*", inCache("maven/wrapper/dists")}},
			settings:  []setting{{from: mavenSettingsFile(), to: inHome(".m2/settings.xml"), keep: p.keepMavenSettings}},
			variables: variables{"MAVEN_USER_HOME": inCache("maven")},
			adapt:     lendMavenRepository,
		},
		{ // Gradle
			marks:     []string{"build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"},
			shared:    []share{{gradle + "/wrapper/dists", "*/*/*", inCache("gradle/wrapper/dists")}, {gradle + "/jdks", "*", inCache("gradle/jdks")}},
			settings:  []setting{{from: gradle + "/gradle.properties", to: inCache("gradle/gradle.properties"), keep: keepLines(gradleOption), own: gradleSettings}},
			variables: variables{"GRADLE_USER_HOME": inCache("gradle")},
			adapt:     func(env variables) []string { return p.adaptGradle(env, gradle) },
		},
		p.mise(),
	}
}
