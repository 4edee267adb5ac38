package terminal

import (
	"errors"
	"os"
	"sync/atomic"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// maxDrain exceeds what a pty can hold, so only a process that outlives the command is cut short.
const maxDrain = 128 << 10

// The bounds of the pause between tries, at a pty for which Go cannot wait.
const firstPause, longestPause = 50 * time.Microsecond, 20 * time.Millisecond

// ptyPair keeps the command's end open too, so that a command may close and reopen its terminal.
type ptyPair struct {
	master, tty  *os.File
	readDeadline atomic.Pointer[time.Time]
}

func openPty() (*ptyPair, error) {
	blocking, tty, err := pty.Open()
	if err != nil {
		return nil, err
	}
	defer blocking.Close()
	// Deadlines and Close interrupt only a file that was non-blocking when Go first saw it.
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		_ = tty.Close()
		return nil, err
	}
	err = unix.SetNonblock(fd, true)
	pair := &ptyPair{master: os.NewFile(uintptr(fd), blocking.Name()), tty: tty}
	if err == nil {
		err = eraseWholeLetters(int(tty.Fd()))
	}
	if err != nil {
		pair.close()
		return nil, err
	}
	return pair, nil
}

// eraseWholeLetters makes Backspace at a plain prompt remove a letter, not its last byte.
func eraseWholeLetters(fd int) error {
	settings, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return err
	}
	settings.Iflag |= unix.IUTF8
	return unix.IoctlSetTermios(fd, setTermios, settings)
}

// retry calls try until it has no need to wait. Go waits for most ptys itself, but on
// a Mac its poller may refuse one, which then fails with EAGAIN and has no deadlines.
func retry(try func() error) error {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		if err := try(); !errors.Is(err, unix.EAGAIN) {
			return err
		}
		time.Sleep(pause)
	}
}

func (p *ptyPair) setReadDeadline(deadline time.Time) {
	p.readDeadline.Store(&deadline)
	_ = p.master.SetReadDeadline(deadline) // where this fails, read keeps it
}

func (p *ptyPair) read(buffer []byte) (n int, err error) {
	err = retry(func() error {
		if deadline := p.readDeadline.Load(); deadline != nil && !deadline.IsZero() && time.Now().After(*deadline) {
			return os.ErrDeadlineExceeded
		}
		n, err = p.master.Read(buffer)
		return err
	})
	return n, err
}

// write fails only once the command has ended, so it reports nothing.
func (p *ptyPair) write(input string) {
	_ = retry(func() error {
		n, err := p.master.WriteString(input)
		input = input[n:]
		return err
	})
}

// control runs f unless the file is closed. File.Fd would make the file blocking again.
func control(file *os.File, f func(fd int)) {
	if conn, err := file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { f(int(fd)) })
	}
}

func (p *ptyPair) resize(cols, rows int) {
	control(p.master, func(fd int) {
		_ = unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(cols), Row: uint16(rows)})
	})
}

func (p *ptyPair) unread() (count int) {
	control(p.tty, func(fd int) { count, _ = unix.IoctlGetInt(fd, countInput) })
	return count
}

func (p *ptyPair) isRaw() (is bool) {
	control(p.tty, func(fd int) {
		settings, err := unix.IoctlGetTermios(fd, getTermios)
		is = err == nil && settings.Lflag&unix.ICANON == 0
	})
	return is
}

// drain hands over the output that is already written, and waits for no more.
func (p *ptyPair) drain(buffer []byte, use func([]byte)) {
	control(p.master, func(fd int) {
		for total := 0; total < maxDrain; {
			n, _ := unix.Read(fd, buffer)
			if n <= 0 {
				return
			}
			use(buffer[:n])
			total += n
		}
	})
}

func (p *ptyPair) close() {
	_ = p.master.Close()
	_ = p.tty.Close()
}
