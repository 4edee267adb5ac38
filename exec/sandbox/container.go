package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	osexec "os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"teamtui/internal/locale"
	"teamtui/internal/phrase"
)

// Builtin is the name, in place of an engine's, of the sandbox that needs none.
const Builtin = "builtin"

const (
	// ownFolder holds, in a container, what teamtui brings along.
	ownFolder     = "/.teamtui"
	attendantPath = ownFolder + "/attendant"

	// enginePatience bounds a question to the engine, whose daemon may hang.
	enginePatience = 30 * time.Second
)

// container says how to start a command in the user's image.
type container struct {
	Client string   // the engine's program
	Image  string   // the id, so that a session keeps its image when the name moves on
	User   []string // the options by which the command's files belong to the user

	machine         machine
	imageVariables  []string
	clientVariables variables
}

// errand is what a supervisor tells its attendant.
type errand struct {
	Plan   plan
	Script string
	Mounts []mount
}

// mount is a path of the host in a container.
type mount struct {
	Source, Target string
	ReadOnly       bool
	Device, Inode  uint64 // of the source, when it was chosen
}

// usable holds the containers that have passed their check, which takes a second.
var usable sync.Map

// findContainer checks the engine and the image. It returns nil for the built-in sandbox.
func (s *Sandbox) findContainer() (*container, error) {
	engine, image := s.Engine(), s.config.Image
	switch {
	case engine == "":
		return nil, nil
	case engine != "docker" && engine != "podman":
		return nil, locale.Errorf("the sandbox %q is unknown; set --sandbox, or sandbox in config.yaml, to builtin, docker or podman", engine)
	case runtime.GOOS != "linux":
		return nil, locale.Errorf("here %s runs containers in a virtual machine, where teamtui cannot keep the sandbox's promises; "+
			"use --sandbox builtin, or run teamtui in that machine", engine)
	case image == "":
		return nil, locale.Errorf("%s needs an image; name one with --image, or with sandbox_image in config.yaml", engine)
	case strings.HasPrefix(image, "-"):
		return nil, locale.Errorf("%q is not the name of an image; `%s images` lists yours", image, engine)
	}
	key := [...]string{engine, image, s.config.Workspace}
	if known, ok := usable.Load(key); ok {
		return known.(*container), nil
	}
	c := &container{}
	if err := c.findClient(engine, realPath(s.config.Workspace), s.config.Secrets); err != nil {
		return nil, err
	}
	if err := c.findUser(); err != nil {
		return nil, locale.Errorf("%s does not answer; start it, and see that `%s info` works for you. It said: %w", engine, engine, err)
	}
	if err := c.findImage(image); err != nil {
		return nil, locale.Errorf("%s does not have the image %s, and teamtui pulls none; run `%s pull %s`. It said: %w", engine, image, engine, image, err)
	}
	if err := c.findMachine(); err != nil {
		return nil, locale.Errorf("%s cannot run a command in %s; the image needs /bin/sh, and the engine must run on this machine, "+
			"not in a virtual or remote one. The cause: %w", engine, image, err)
	}
	usable.Store(key, c)
	return c, nil
}

// findClient takes no program from the workspace, where a command could plant it to run unconfined.
func (c *container) findClient(engine, workspace string, secrets []string) (err error) {
	isPlantable := func(path string) bool {
		return !filepath.IsAbs(path) || within(path, workspace) || within(realPath(path), workspace)
	}
	if c.Client, err = osexec.LookPath(engine); err != nil {
		return locale.Errorf("%s is not on PATH; install it, or choose another --sandbox", engine)
	}
	if isPlantable(c.Client) {
		return locale.Errorf("%s is in the workspace, where commands can change it; take its folder off PATH", c.Client)
	}
	c.clientVariables = hostVariables().without(secrets)
	c.clientVariables["PATH"] = strings.Join(slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), isPlantable), ":")
	return nil
}

// findUser goes by the answer, not the name, since docker may be another name for podman.
func (c *container) findUser() error {
	var info struct {
		ServerErrors []string                                   // Docker's
		Host         struct{ Security struct{ Rootless bool } } // Podman's
	}
	if err := c.ask(&info, "info", "--format", "{{json .}}"); err != nil {
		return err
	}
	if len(info.ServerErrors) > 0 {
		return errors.New(info.ServerErrors[0])
	}
	c.User = []string{fmt.Sprintf("--user=%d:%d", os.Getuid(), os.Getgid())}
	if info.Host.Security.Rootless {
		c.User = append(c.User, "--userns=keep-id")
	}
	return nil
}

func (c *container) findImage(name string) error {
	var found [1]struct {
		ID     string
		Config struct{ Env []string }
	}
	err := c.ask(&found, "image", "inspect", name)
	image := found[0]
	c.Image = strings.TrimPrefix(image.ID, "sha256:")
	c.imageVariables = append([]string{"PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"}, image.Config.Env...)
	return err
}

// findMachine runs an empty command, and gives up only what the engine shows that it cannot do.
func (c *container) findMachine() error {
	c.machine = machine{levelContainer, candidates()[0].ABI}
	try := func() error {
		return plan{machine: c.machine, Container: c}.try([]string{":"}, c.clientVariables.list())
	}
	err := try()
	if err != nil && strings.Contains(err.Error(), syscall.EACCES.Error()) {
		c.User = []string{"--user=0:0"} // rootless Docker knows the user only as root; a real root is turned away
		err = try()
	}
	if err != nil && strings.Contains(err.Error(), "apply Landlock") {
		c.machine.ABI = 0 // the engine's own filter forbids it
		err = try()
	}
	return err
}

// ask runs the client, and decodes what it prints.
func (c *container) ask(answer any, args ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), enginePatience)
	defer cancel()
	var problem strings.Builder
	cmd := osexec.CommandContext(ctx, c.Client, args...)
	cmd.Env, cmd.Dir, cmd.Stderr, cmd.WaitDelay = c.clientVariables.list(), "/", &problem, time.Second
	output, err := cmd.Output()
	if err != nil {
		return complaint(problem.String(), cmp.Or(ctx.Err(), err))
	}
	return json.Unmarshal(output, answer)
}

// complaint is what a program said, on one line, or else how it failed.
func complaint(output string, failure error) error {
	if words := strings.Fields(output); len(words) > 0 {
		return errors.New(phrase.ClipBytes(strings.Join(words, " "), 1000))
	}
	return failure
}

// passThroughEngine moves a command's environment into the plan, so that the engine never
// sees or stores it. It returns the supervisor's, which the engine's client inherits.
func (p *plan) passThroughEngine(env variables) variables {
	maps.Copy(env, p.Values)
	p.Values = env
	return p.Container.clientVariables
}
