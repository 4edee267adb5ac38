package sandbox

import (
	"io"
	"net"
	"os"
	"strconv"
	"strings"
	"testing"

	"teamtui/exec/grant"
)

func (f *fixture) granting(texts ...string) (spec Spec) {
	f.t.Helper()
	for _, text := range texts {
		g, err := grant.Parse(text)
		f.must(err)
		spec.Grants = append(spec.Grants, g)
	}
	return spec
}

func (f *fixture) wantOutput(spec Spec, script, want string) {
	f.t.Helper()
	spec.Script = script
	if got, status := f.run(spec); got != want || status != 0 {
		f.t.Errorf("%s\nexited %d and printed %q, want %q", script, status, got, want)
	}
}

func (f *fixture) hostListener() (net.Listener, string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	f.must(err)
	f.t.Cleanup(func() { listener.Close() })
	return listener, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

func TestPortGrant(t *testing.T) {
	atLevels(t, func(t *testing.T, f *fixture) {
		listener, port := f.hostListener()
		spec, other := f.granting("port "+port), f.listen("tcp", "127.0.0.1:0")
		received := make(chan int64)
		go func() {
			var size int64
			if conn, err := listener.Accept(); err == nil {
				size, _ = io.Copy(io.Discard, conn)
				conn.Close()
			}
			received <- size
		}()
		f.wantOutput(spec, "head -c 3000000 /dev/zero >/dev/tcp/127.0.0.1/"+port, "")
		if t.Failed() {
			listener.Close()
		}
		if size := <-received; size != 3000000 {
			t.Errorf("%d bytes arrived of what was sent just before the end", size)
		}
		f.reaches(spec, other, false)
		f.reaches(f.granting("network"), other, true)
		f.wantExposed(spec, "port "+port+" of any machine", f.Level() == levelLandlock)
		if f.Level() == levelLandlock {
			f.reaches(spec, "udp 127.0.0.1:"+port, false)
			return
		}
		if exists("/proc/net/if_inet6") {
			f.reaches(spec, "tcp [::1]:"+port, true)
		}
		listener.Close()
		f.wantOutput(spec, "cat </dev/tcp/127.0.0.1/"+port, "teamtui: nothing answers on port "+port+" of this machine; start its server")
	})
}

func TestOwnServerAtLandlockSuggestsNetwork(t *testing.T) {
	atLevels(t, func(t *testing.T, f *fixture) {
		_, port := f.hostListener()
		for _, spec := range []Spec{{}, f.granting("port " + port)} {
			spec.Script = f.playing("dial", "tcp 127.0.0.1:0 own")
			output, _ := f.run(spec)
			if got := grant.Suggest(output); len(got) != 1 || got[0].Kind != grant.Network {
				t.Errorf("suggested %v for %q", got, output)
			}
		}
	}, levelLandlock)
}

func TestSocketGrant(t *testing.T) {
	atLevels(t, func(_ *testing.T, f *fixture) {
		folder := f.shortFolder()
		granted, other := f.listen("unix", folder+"/db"), f.listen("unix", folder+"/other")
		spec := f.granting("socket "+folder+"/db", "socket "+folder+"/stopped")
		f.reaches(spec, granted, true)
		separated := f.Level() != levelLandlock || f.machine().ABI >= abiPathSockets
		f.wantExposed(spec, "sockets", !separated)
		if separated {
			f.reaches(spec, other, false)
		}
	})
}

func TestFolderGrant(t *testing.T) {
	atLevels(t, func(_ *testing.T, f *fixture) {
		for name, content := range map[string]string{"in/a": "a", "in/sub/.env": secret, "out/.env": secret, "out/.git/HEAD": "", "near/b": secret} {
			f.write(f.home+"/"+name, content)
		}
		spec := f.granting("folder ~/in", "folder ~/out write")
		f.wantOutput(spec, "cp ../in/a ../out/; touch ../in/new 2>/dev/null || true", "")
		f.wantFile(f.home+"/out/a", "a")
		f.wantOutput(spec, "cat ../in/sub/.env ../near/b 2>/dev/null || true", "")
		f.wantMissing(f.home + "/in/new")
		f.wantExposed(spec, "secret files in "+f.home+"/out", f.Level() == levelLandlock)
		f.must(os.Symlink(".env", f.home+"/out/.env.linked"))
		f.wantExposed(spec, `replace the link "`+f.home+`/out/.env.linked"`, f.Level() == levelContainer)
		if f.Level() != levelLandlock {
			f.wantOutput(spec, "cat ../out/.env; touch ../out/.git/new 2>/dev/null || echo kept", "kept")
		}
	})
}

func TestRefusedGrants(t *testing.T) {
	f := best(t)
	f.write(f.home+"/data/file", "")
	f.must(os.Symlink(f.home, f.home+"/data/home"))
	f.must(os.Symlink(f.home+"/data", f.path("link")))
	for g, want := range map[grant.Grant]string{
		{Kind: grant.Folder, Value: "/"}:                   "whole home",
		{Kind: grant.Folder, Value: f.home + "/data/home"}: "whole home",
		{Kind: grant.Folder, Value: f.data}:                "teamtui's own",
		{Kind: grant.Folder, Value: f.home + "/.local"}:    "teamtui's own",
		{Kind: grant.Folder, Value: f.path(".git")}:        "protected",
		{Kind: grant.Folder, Value: f.path("link")}:        "can change the link",
		{Kind: grant.Folder, Value: f.home + "/data/file"}: "not a folder",
		{Kind: grant.Socket, Value: f.home + "/data"}:      "not a socket",
		{Kind: grant.Variable, Value: "KEY"}:               "own model",
		{Kind: grant.Port, Value: "none"}:                  "1 to 65535",
	} {
		_, _, err := f.Command(Spec{Grants: []grant.Grant{g}, Values: map[string]string{"KEY": secret}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", g, err, want)
		}
	}
}

func TestVariableGrant(t *testing.T) { everywhere(t, variableGrant) }

func variableGrant(_ *testing.T, f *fixture) {
	spec := f.granting("variable URL", "variable UNSET")
	spec.Values = map[string]string{"URL": "db://me:pw@localhost", "OTHER": "other"}
	f.wantOutput(spec, `echo "$URL ${OTHER-none} ${UNSET-none}"`, "db://me:pw@localhost none none")
}
