package toolmcp

import (
	"context"
	"math"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// A progressSender passes a tool's progress to the client that asked for it. MCP
// wants each value to be greater than the last, and none to follow the reply.
type progressSender struct {
	ctx     context.Context // the request's own, which routes a notification to its stream
	session *mcp.ServerSession
	token   any

	mu      sync.Mutex
	last    *runtime.Progress // nil before the first
	stopped bool
}

func (s *progressSender) send(p runtime.Progress) {
	if !isFinite(p.Done) || !isFinite(p.Total) {
		return // JSON has no such number
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped {
		return
	}
	if s.last != nil && p.Done <= s.last.Done {
		if p.Message == "" || p.Message == s.last.Message {
			return
		}
		p.Done = math.Nextafter(s.last.Done, math.MaxFloat64) // the least rise that carries the new message
	}
	s.last = &p
	// If the client has gone, the call's context says so.
	_ = s.session.NotifyProgress(s.ctx, &mcp.ProgressNotificationParams{
		ProgressToken: s.token, Progress: p.Done, Total: p.Total, Message: p.Message,
	})
}

func (s *progressSender) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopped = true
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
