package sandbox

import (
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// spareFiles is how many descriptors a spare can be given. It starts with all
	// of those numbers taken, so that Go's runtime opens nothing among them.
	spareFiles = 16
	handoverFD = 3
)

// A spare is a supervisor that was started before its command was known, since this
// program's libraries take longer to initialise than a sandbox takes to build.
// It runs one command. Until then it holds only a socket, and ends when that closes.
type spare struct {
	process *os.Process
	socket  *os.File
}

// handover is what exec would have given a new supervisor, apart from its files.
type handover struct {
	Args, Env []string
	Dir       string
}

// spares holds a func() *spare for each set of clone flags, which cannot be changed later.
var spares sync.Map

// Start is cmd.Start for a command of a Sandbox. One that leads a session on a terminal
// is given to a spare supervisor if there is one, and another is started for the next.
func Start(cmd *osexec.Cmd) error {
	tty, isFile := cmd.Stdin.(*os.File)
	onTerminal := isFile && cmd.Stdout == tty && cmd.Stderr == tty && cmd.SysProcAttr.Setctty
	files := slices.Concat([]*os.File{tty, tty, tty}, cmd.ExtraFiles)
	if !onTerminal || len(files) > spareFiles {
		return cmd.Start()
	}
	next := sync.OnceValue(func() *spare { return startSpare(cmd) })
	defer func() { go next() }()
	if waiting, found := spares.Swap(cmd.SysProcAttr.Cloneflags, next); found {
		if s := waiting.(func() *spare)(); s != nil && s.run(cmd, files) {
			return nil
		}
	}
	return cmd.Start()
}

// startSpare returns nil on failure, which the next command's own start will then report.
func startSpare(like *osexec.Cmd) *spare {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "spare"), os.NewFile(uintptr(pair[1]), "spare")
	defer theirs.Close()
	attributes := *like.SysProcAttr
	attributes.Setctty = false
	cmd := &osexec.Cmd{
		Path: like.Path, Args: []string{supervisorName}, Env: []string{}, Dir: "/", SysProcAttr: &attributes,
		ExtraFiles: slices.Repeat([]*os.File{theirs}, spareFiles-handoverFD),
	}
	if cmd.Start() != nil {
		ours.Close()
		return nil
	}
	return &spare{cmd.Process, ours}
}

// A spare that someone has stopped would never answer.
const longestHandover = 10 * time.Second

// run makes the spare cmd's process. If it cannot, as when the spare was killed, nothing has run.
func (s *spare) run(cmd *osexec.Cmd, files []*os.File) (started bool) {
	defer s.socket.Close()
	defer time.AfterFunc(longestHandover, func() { _ = s.process.Kill() }).Stop()
	if err := s.handOver(handover{cmd.Args, cmd.Environ(), cmd.Dir}, files); err != nil {
		_ = s.process.Kill() // it may have ended already
		_, _ = s.process.Wait()
		return false
	}
	cmd.Process = s.process
	return true
}

// handOver returns once the spare has taken the terminal.
func (s *spare) handOver(h handover, files []*os.File) error {
	var numbers []int
	for _, file := range files {
		numbers = append(numbers, int(file.Fd()))
	}
	if err := unix.Sendmsg(int(s.socket.Fd()), []byte{0}, unix.UnixRights(numbers...), nil, unix.MSG_NOSIGNAL); err != nil {
		return err
	}
	if err := gob.NewEncoder(s.socket).Encode(h); err != nil {
		return err
	}
	_, err := s.socket.Read(make([]byte, 1))
	return err
}

// awaitCommand leaves a spare as if it had just been started for its command.
func awaitCommand() error {
	fd, err := unix.FcntlInt(handoverFD, unix.F_DUPFD_CLOEXEC, spareFiles)
	if err != nil {
		return err
	}
	socket := os.NewFile(uintptr(fd), "handover")
	defer socket.Close()
	if err := receiveFiles(fd); err != nil {
		return err
	}
	var h handover
	if err := gob.NewDecoder(socket).Decode(&h); err != nil {
		return err
	}
	os.Args = h.Args
	for _, variable := range h.Env {
		name, value, _ := strings.Cut(variable, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	if err := os.Chdir(h.Dir); err != nil {
		return err
	}
	if err := unix.IoctlSetInt(0, unix.TIOCSCTTY, 0); err != nil {
		return err
	}
	_, err = socket.Write([]byte{0})
	return err
}

// receiveFiles numbers the files from 0, and frees the other numbers that were kept for them.
func receiveFiles(socket int) error {
	control := make([]byte, unix.CmsgSpace(spareFiles*4))
	_, size, _, _, err := unix.Recvmsg(socket, make([]byte, 1), control, unix.MSG_CMSG_CLOEXEC)
	if err != nil {
		return err
	}
	messages, err := unix.ParseSocketControlMessage(control[:size])
	if err != nil || len(messages) != 1 {
		return errors.Join(errors.New("no files were sent"), err)
	}
	files, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return err
	}
	for number := range spareFiles {
		if number < len(files) {
			err = errors.Join(unix.Dup3(files[number], number, 0), unix.Close(files[number]))
		} else {
			err = unix.Close(number)
		}
		if err != nil {
			return fmt.Errorf("descriptor %d: %w", number, err)
		}
	}
	return nil
}
