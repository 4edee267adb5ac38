package mcp

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"teamtui/agents/model"
)

const (
	prefix, separator = "mcp__", "__"
	maxName           = 64
	maxServerName     = 24
	maxDescription    = 4000
	// codeRejected is how the SDK reports a request that the transport failed to deliver.
	codeRejected = -32005
)

// tool is a server's tool as a model sees it.
type tool struct {
	model.Tool
	server  *server
	ownName string
}

// IsTool reports whether a name has the form mcp__SERVER__TOOL.
func IsTool(name string) bool {
	rest, marked := strings.CutPrefix(name, prefix)
	server, tool, _ := strings.Cut(rest, separator)
	return marked && server != "" && tool != ""
}

func newTool(s *server, listed *sdk.Tool) tool {
	start := prefix + fit(s.definition.Name, maxServerName) + separator
	return tool{server: s, ownName: listed.Name, Tool: model.Tool{
		Name:        start + fit(listed.Name, maxName-len(start)),
		Description: bound(cmp.Or(listed.Description, listed.Title), maxDescription),
		Parameters:  plainSchema(listed.InputSchema),
	}}
}

// fit makes a name one that providers take and that holds no separator. If that changes it, a hash keeps it distinct.
func fit(name string, limit int) string {
	plain := strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return r != '-' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	}), "_")
	if plain == name && name != "" && len(name) <= limit {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	mark := fmt.Sprintf("-%x", sum[:4])
	return plain[:min(len(plain), limit-len(mark))] + mark
}

func (t tool) call(ctx context.Context, arguments string) (Result, error) {
	// Raw values keep large numbers exact.
	values := map[string]json.RawMessage{}
	if strings.TrimSpace(arguments) != "" && json.Unmarshal([]byte(arguments), &values) != nil || values == nil {
		return Result{}, fmt.Errorf("the arguments of %s are not a JSON object: send them again as one", t.Name)
	}
	c, giveBack := t.server.borrow()
	unfit := false
	defer func() { giveBack(unfit) }()
	if err := c.await(ctx); err != nil {
		return Result{}, err
	}
	result, err := t.send(ctx, c, values)
	refusal, answered := errors.AsType[*jsonrpc.Error](err)
	switch name := t.server.definition.Name; {
	case err == nil && result.NeedsInput():
		return Result{}, fmt.Errorf("%s asks for input in mid-call, which teamtui does not give", t.Name)
	case err == nil && result.IsError:
		return Result{}, errors.New(bound(t.Name+" failed: "+resultOf(t.ownName, result).Text, maxText))
	case err == nil:
		whole := resultOf(t.ownName, result)
		return Result{bound(whole.Text, maxText), whole.Pictures}, nil
	case ctx.Err() != nil:
		return Result{}, ctx.Err()
	case t.server.pool.life.Err() != nil:
		return Result{}, errClosed
	case answered && refusal.Code != codeRejected:
		return Result{}, c.explain(fmt.Sprintf("the MCP server %q refused the call", name), err)
	default:
		if unfit = true; errors.Is(err, context.DeadlineExceeded) {
			err = fmt.Errorf("it gave no answer in %s, its timeout", c.launch.Timeout)
		} else if c.process != nil {
			c.end()
		}
		return Result{}, c.explain(fmt.Sprintf("the MCP server %q failed in mid-call, and the call may have taken effect", name), err)
	}
}

// send returns by the timeout, even when the SDK is stuck writing to a server that reads no more.
func (t tool) send(ctx context.Context, c *connection, arguments any) (*sdk.CallToolResult, error) {
	ctx, cancel := context.WithTimeout(ctx, c.launch.Timeout)
	defer cancel()
	defer context.AfterFunc(t.server.pool.life, cancel)()
	var result *sdk.CallToolResult
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = c.session.CallTool(ctx, &sdk.CallToolParams{Name: t.ownName, Arguments: arguments})
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
