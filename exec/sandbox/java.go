package sandbox

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"teamtui/internal/lazy"
)

// gradleSettings keep one command from using another's daemon, which lives in another sandbox.
const gradleSettings = "org.gradle.daemon=false\norg.gradle.console=plain\n"

// gradleOption matches the properties that are Gradle's own. Any other may be a login, under any name.
var gradleOption = lazy.Regexp(`^\s*(?:org\.gradle\.(?:java\.[\w.-]+|parallel|caching|workers\.max)|systemProp\.https?\.(?:proxyHost|proxyPort|nonProxyHosts))\s*[=:]`)

// javaVariables tell the JVM what it does not take from HOME and TMPDIR. It announces
// JAVA_TOOL_OPTIONS at every start, so that is set only where /tmp is closed.
func (p plan) javaVariables() variables {
	const maven = "-Daether.offline.protocols=file" // so that `mvn -o` still reads the user's repository
	if p.hasOwnMounts() {
		return variables{"MAVEN_OPTS": maven + " -Duser.home=" + p.home()}
	}
	options := fmt.Sprintf(`-Duser.home="%s" -Djava.io.tmpdir="%s"`, p.home(), p.tmp())
	if p.Level == levelSeatbelt && !p.Network {
		options += " -Djava.net.preferIPv4Stack=true" // Seatbelt does not take ::ffff:127.0.0.1 for localhost
	}
	return variables{"MAVEN_OPTS": maven, "JAVA_TOOL_OPTIONS": options}
}

func (p plan) adaptGradle(env variables, users string) []string {
	// One Gradle asks another for its locks over loopback, which two commands do not share.
	if isHeld(env["GRADLE_USER_HOME"] + "/caches/journal-1/journal-1.lock") {
		own := p.secondGradleHome()
		env["GRADLE_USER_HOME"], env["GRADLE_OPTS"] = own, "-Dorg.gradle.projectcachedir="+filepath.Join(own, "project")
	}
	modules := filepath.Join(users, "caches", "modules-2")
	if exists(modules) {
		env["GRADLE_RO_DEP_CACHE"] = filepath.Dir(modules)
	}
	return []string{modules}
}

// secondGradleHome makes one with the downloads of the usual one, and none of its locks. Gradle says what it misses.
func (p plan) secondGradleHome() string {
	const modules = "caches/modules-2"
	usual, own := filepath.Join(p.tools(), "gradle"), filepath.Join(p.home(), ".gradle")
	root, err := os.OpenRoot(p.tools()) // a command may have left links in it
	if err != nil {
		return own
	}
	defer root.Close()
	for _, name := range matches(usual, modules+"/metadata-*") {
		if index, err := fs.Sub(root.FS(), "gradle/"+name); err == nil {
			_ = os.CopyFS(filepath.Join(own, name), index)
		}
	}
	for _, name := range []string{"gradle.properties", "wrapper", "jdks", modules + "/files-2.1"} {
		if exists(filepath.Join(usual, name)) && os.MkdirAll(filepath.Join(own, modules), 0o700) == nil {
			_ = os.Symlink(filepath.Join(usual, name), filepath.Join(own, name))
		}
	}
	return own
}

// isHeld reports whether another process holds a lock on the file, of the kind that Java takes.
func isHeld(path string) bool {
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK|unix.O_NOFOLLOW, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	lock := unix.Flock_t{Type: unix.F_WRLCK}
	return unix.FcntlFlock(file.Fd(), unix.F_GETLK, &lock) == nil && lock.Type != unix.F_UNLCK
}

// mavenSettings is the part of a settings.xml that holds no login. Servers and properties are left out.
type mavenSettings struct {
	XMLName         xml.Name          `xml:"settings"`
	LocalRepository string            `xml:"localRepository"`
	Mirrors         []mavenRepository `xml:"mirrors>mirror"`
	Proxies         []struct {
		Active        string `xml:"active,omitempty"`
		Protocol      string `xml:"protocol,omitempty"`
		Host          string `xml:"host"`
		Port          string `xml:"port,omitempty"`
		NonProxyHosts string `xml:"nonProxyHosts,omitempty"`
	} `xml:"proxies>proxy"`
	Profiles       []mavenProfile `xml:"profiles>profile"`
	ActiveProfiles []string       `xml:"activeProfiles>activeProfile"`
}

type mavenProfile struct {
	ID                 string            `xml:"id,omitempty"`
	ActiveByDefault    string            `xml:"activation>activeByDefault,omitempty"`
	Repositories       []mavenRepository `xml:"repositories>repository"`
	PluginRepositories []mavenRepository `xml:"pluginRepositories>pluginRepository"`
}

type mavenRepository struct {
	ID        string       `xml:"id,omitempty"`
	URL       string       `xml:"url"`
	MirrorOf  string       `xml:"mirrorOf,omitempty"`
	Releases  *mavenPolicy `xml:"releases"`
	Snapshots *mavenPolicy `xml:"snapshots"`
}

type mavenPolicy struct {
	Enabled  string `xml:"enabled,omitempty"`
	Update   string `xml:"updatePolicy,omitempty"`
	Checksum string `xml:"checksumPolicy,omitempty"`
}

func mavenSettingsFile() string { return filepath.Join(homeFolder(), ".m2", "settings.xml") }

// parseMavenSettings takes a broken file for none, and names the user's repository in full.
func parseMavenSettings(content string) (settings mavenSettings) {
	decoder := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(content, "?")))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	if decoder.Decode(&settings) != nil {
		settings = mavenSettings{}
	}
	local := cmp.Or(strings.TrimSpace(settings.LocalRepository), "${user.home}/.m2/repository")
	settings.LocalRepository = filepath.Clean(strings.NewReplacer("${user.home}", homeFolder(), "${env.HOME}", homeFolder()).Replace(local))
	return settings
}

func lendMavenRepository(variables) []string {
	return []string{parseMavenSettings(readSettings(mavenSettingsFile())).LocalRepository}
}

// keepMavenSettings gives Maven a repository in the cache, and the user's as the first one to fetch from.
// Unlike a chain of local repositories, that works before Maven 3.9.
func (p plan) keepMavenSettings(content string) string {
	const id = "your-local-repository"
	settings := parseMavenSettings(content)
	// Maven would remember for a day what was missing, and keeps no sums of what the user built.
	policy := &mavenPolicy{Update: "always", Checksum: "ignore"}
	users := []mavenRepository{{ID: id, URL: fileURL(settings.LocalRepository), Releases: policy, Snapshots: policy}}
	settings.Profiles = append(settings.Profiles, mavenProfile{ID: id, Repositories: users, PluginRepositories: users})
	settings.ActiveProfiles = append(settings.ActiveProfiles, id)
	// Otherwise the user's mirror of everything would stand in for this one too.
	settings.Mirrors = append(settings.Mirrors, mavenRepository{ID: id, URL: users[0].URL, MirrorOf: id})
	settings.LocalRepository = filepath.Join(p.tools(), "maven", "repository")
	text, _ := xml.MarshalIndent(settings, "", " ") // these types always encode
	return string(text) + "\n"
}
