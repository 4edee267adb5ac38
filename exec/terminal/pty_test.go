package terminal

import (
	"errors"
	"os"
	osexec "os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// unpolledPty is what a Mac may give: Go neither waits for it nor keeps its deadlines.
func unpolledPty(t *testing.T) *ptyPair {
	pair, err := openPty()
	if err != nil {
		t.Fatal(err)
	}
	polled := pair.master
	defer polled.Close()
	control(pair.master, func(fd int) {
		fd, err = unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
		err = errors.Join(err, unix.SetNonblock(fd, false))
		pair.master = os.NewFile(uintptr(fd), "pty")
		err = errors.Join(err, unix.SetNonblock(fd, true))
	})
	if _, readErr := pair.master.Read(make([]byte, 1)); err != nil || !errors.Is(readErr, unix.EAGAIN) {
		t.Fatal(err, readErr)
	}
	return pair
}

func TestPtyThatGoCannotWaitFor(t *testing.T) {
	terminal, err := startOn(unpolledPty(t), osexec.Command("sh", "-c", "stty -echo; head -n 20000 | wc -l"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	terminal.Paste(strings.Repeat("more than a pty holds\n", 20000))
	if text := terminal.Wait().Text; !strings.HasSuffix(text, "20000\n") {
		t.Errorf("the output ends with %q", text[max(0, len(text)-80):])
	}
}
