// Package apparmor owns the profile that lets teamtui use user namespaces where AppArmor restricts
// them, as on Ubuntu 24.04. The deb ships the same file, with the scripts beside it. Nothing here changes the machine.
package apparmor

import (
	_ "embed" // for the profile
	"os"
	"strings"

	"teamtui/internal/lazy"
)

// Switch is the kernel's setting, which Restricts reads.
const Switch = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns"

const packagedPath = "/usr/bin/teamtui"

var (
	//go:embed usr.bin.teamtui
	packaged string

	notInName = lazy.Regexp(`[^\w-]+`)
	special   = lazy.Regexp(`[\\"*?\[\]{}^@,]`)
)

// Restricts reports whether the setting at that path denies user namespaces to a program without a profile.
func Restricts(setting string) bool {
	value, _ := os.ReadFile(setting) // most kernels lack it
	return strings.TrimSpace(string(value)) == "1"
}

// nameOf follows the custom of naming a profile after its program, so that two installs have two.
func nameOf(program string) string {
	return strings.Trim(notInName().ReplaceAllString(program, "."), ".")
}

func profileFor(program string) string {
	pattern := special().ReplaceAllString(program, `\$0`)
	return strings.NewReplacer(packagedPath, pattern, nameOf(packagedPath), nameOf(program)).Replace(packaged)
}

// Commands returns the shell commands that install and load the profile for a program. Its path must hold no link.
func Commands(program string) string {
	file := "/etc/apparmor.d/" + nameOf(program)
	return "sudo tee " + file + " >/dev/null <<'END'\n" + profileFor(program) + "END\nsudo apparmor_parser --replace " + file
}
