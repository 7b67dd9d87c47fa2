package toolmcp

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// Options say who is calling, what they see and how they approve. Nil means the
// defaults. The functions may be called concurrently.
type Options struct {
	// Context adds values to the context of one request, from its token or headers
	// in req.GetExtra(), which is nil except over streamable HTTP.
	//
	// In an HTTP session, ctx has none of the values of the request that opened the
	// session, and auth.TokenInfoFromContext returns this request's token.
	Context func(ctx context.Context, req mcp.Request) context.Context

	// Filter reports whether a request may see a tool. To a request that may not,
	// the tool does not exist. The list is then marked as private to its caller.
	Filter func(ctx context.Context, tool runtime.Tool) bool

	// Describe edits a tool's entry in one request's list, which is then marked as
	// private to its caller. It can set _meta and icons, or translate the title and
	// description. It cannot rename the tool, or change which arguments are valid.
	Describe func(ctx context.Context, tool runtime.Tool, entry *mcp.Tool)

	// MaxReplyBytes bounds a reply as it is encoded, because a client closes its
	// connection at one that is too long. Attachments that do not fit are left out,
	// with a note. The default is 8 MiB; negative is none.
	MaxReplyBytes int

	// Subject names the caller, so that nobody else can use their approval. The
	// default is the UserID of the request's token, or else its Authorization header.
	// Set it if identity comes from anywhere else.
	Subject func(ctx context.Context) string

	// ClientApproves says that every client asks its user before each call. A call
	// that needs approval then runs even if the client cannot be asked.
	ClientApproves bool

	// ApprovalKey signs the ticket that a client returns with an approval. Replicas
	// of a stateless server must share one, of at least 32 secret bytes, and should
	// set SpendTicket too. The default is random, and lasts as long as the process.
	ApprovalKey []byte

	// SpendTicket records that a ticket has been answered, and reports whether this
	// is the first time. It must be atomic, and may forget the ticket once it has
	// expired. If it fails, the tool does not run. The default is a record in this
	// process, which other replicas do not see and a restart loses.
	SpendTicket func(ctx context.Context, id string, expires time.Time) (first bool, err error)
}

const (
	// The TypeScript SDK's client takes 10 MiB over stdio, and the Go SDK's 16 MiB.
	defaultMaxReplyBytes = 8 << 20

	minKeyBytes = 32
)

// withDefaults returns a checked copy of o, which may be nil.
func (o *Options) withDefaults() (Options, error) {
	var full Options
	if o != nil {
		full = *o
	}
	switch {
	case full.MaxReplyBytes == 0:
		full.MaxReplyBytes = defaultMaxReplyBytes
	case full.MaxReplyBytes < 0:
		full.MaxReplyBytes = math.MaxInt
	}
	switch key := full.ApprovalKey; {
	case key == nil:
		full.ApprovalKey = processKey
	case len(key) < minKeyBytes:
		return Options{}, fmt.Errorf("toolmcp: ApprovalKey has %d bytes, and needs at least %d", len(key), minKeyBytes)
	default:
		full.ApprovalKey = slices.Clone(key)
		if full.SpendTicket == nil {
			warnOfUnsharedTickets()
		}
	}
	if full.SpendTicket == nil {
		full.SpendTicket = processTickets.spend
	}
	return full, nil
}

var warnOfUnsharedTickets = sync.OnceFunc(func() {
	slog.Warn("toolmcp: ApprovalKey is set without SpendTicket, so each replica can take one approval once")
})
