package game

import (
	"context"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"teamtui/exec/grant"
	"teamtui/internal/locale"
)

// socketPair joins the bot to our server with no port, which another program could reach.
func socketPair() (server, bot *os.File, err error) {
	syscall.ForkLock.RLock() // macOS cannot make them close-on-exec at once
	defer syscall.ForkLock.RUnlock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	syscall.CloseOnExec(pair[0])
	syscall.CloseOnExec(pair[1])
	return os.NewFile(uintptr(pair[0]), "server"), os.NewFile(uintptr(pair[1]), "bot"), nil
}

// ParseAddress takes PORT, which is one of this machine, or HOST:PORT.
func ParseAddress(text string) (string, error) {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host, port = "", text
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 {
		return "", locale.Errorf("the option `join` is %q; give the port that Open to LAN shows, or HOST:PORT", text)
	}
	if host == "" || strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, strconv.FormatUint(number, 10)), nil
}

// dial opens two connections to the user's game: one to ask its version, and one to play.
// The bot gets these and no network, whatever was granted.
func (g Game) dial(ctx context.Context) (connections []*os.File, err error) {
	network := grant.Grant{Kind: grant.Network}
	needed := network
	if host, port, _ := net.SplitHostPort(g.Address); host == "127.0.0.1" || host == "::1" {
		needed = grant.Grant{Kind: grant.Port, Value: port}
	}
	if !slices.Contains(g.Host.Grants, needed) && !slices.Contains(g.Host.Grants, network) {
		return nil, locale.Errorf("joining the game at %s needs a grant; run `teamtui grants add %s`", g.Address, needed)
	}
	for range 2 {
		file, err := dialFile(ctx, g.Address)
		if err != nil {
			closeAll(connections)
			return nil, locale.Errorf("no game answers at %s: %w; choose Open to LAN in Minecraft, and give its port as the option `join`", g.Address, err)
		}
		connections = append(connections, file)
	}
	return connections, nil
}

func dialFile(ctx context.Context, address string) (*os.File, error) {
	connection, err := (&net.Dialer{Timeout: 10 * time.Second}).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	file, err := relay(connection)
	if err != nil {
		connection.Close()
	}
	return file, err
}

// relay gives a socket that stands for a connection, which ends when that is closed. The connection's own
// socket belongs to the host's network, where a program could connect it anew, to any address.
func relay(remote net.Conn) (*os.File, error) {
	ours, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer ours.Close()
	local, err := net.FileConn(ours)
	if err != nil {
		theirs.Close()
		return nil, err
	}
	// However a copy ends, the other side learns of it by an end of its input.
	go func() {
		_, _ = io.Copy(local, remote)
		_ = local.(*net.UnixConn).CloseWrite()
	}()
	go func() {
		_, _ = io.Copy(remote, local)
		remote.Close()
		local.Close()
	}()
	return theirs, nil
}

func closeAll(files []*os.File) {
	for _, file := range files {
		file.Close()
	}
}
