package sandbox

import (
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// adaptGo lends a Go project the toolchains in the user's module cache, and without the network its modules.
func (p plan) adaptGo(env variables) (readable []string) {
	gopath, _, _ := strings.Cut(hostPath("GOPATH", homeFolder(), "go"), ":")
	cache := hostPath("GOMODCACHE", gopath, "pkg/mod")
	if !filepath.IsAbs(cache) {
		return nil
	}
	// Go runs a go1.27.0 that is on PATH. One from a proxy it would first verify over the network.
	const prefix, suffix = "golang.org/toolchain@v0.0.1-", "." + runtime.GOOS + "-" + runtime.GOARCH
	bin := filepath.Join(p.home(), ".go-toolchains")
	for _, name := range matches(cache, prefix+"go*"+suffix) {
		toolchain, version := filepath.Join(cache, name), strings.TrimSuffix(strings.TrimPrefix(name, prefix), suffix)
		if os.MkdirAll(bin, 0o700) == nil && os.Symlink(filepath.Join(toolchain, "bin", "go"), filepath.Join(bin, version)) == nil {
			readable = append(readable, toolchain)
		}
	}
	if len(readable) > 0 {
		env.prependPath(bin)
	}
	// The downloads have the layout of a proxy. What they lack is asked of the network, whose refusal says what to grant.
	if downloads := filepath.Join(cache, "cache", "download"); !p.Network && exists(downloads) {
		env["GOPROXY"], env["GONOPROXY"] = fileURL(downloads)+",direct", "none"
		readable = append(readable, downloads)
	}
	return readable
}

func fileURL(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }
