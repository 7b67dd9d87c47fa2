package runtime

import (
	"context"

	"github.com/toolgen/toolgen/runtime/wire"
)

// UpgradeToolgenIfUndefinedV2 is for generated code, which refers to it so as to
// fail to compile, with the remedy, against a runtime that is too old.
const UpgradeToolgenIfUndefinedV2 = true

// A Func is the body of a hand-made tool. Its arguments have been checked and
// repaired, and hold their defaults.
//
// Its result is sent as a generated tool's would be: a string as it is, a [Media]
// or a []Media as media, nil as a fixed text, and any other as JSON. The directives
// on its type hold, if any generated package of the program has seen them.
type Func func(ctx context.Context, args []byte) (result any, err error)

// A Handler is one call of a generated tool, and holds its arguments and result.
// Where the tool has use for them, it also has these methods:
//
//	Inject(context.Context) error
//	Secrets() []string // among the injected values
//	NeedsApproval(context.Context) bool
//	Media() []Media
//	ResultTypes() *wire.Types // for a Func that overrides it, as with its //tool:omit
type Handler interface {
	Read(*wire.Reader)
	Run(context.Context) error
	Write(*wire.Writer)
}

// newHandler returns the state of a new call of t.
func newHandler(t *Tool) Handler {
	if t.New != nil {
		return t.New()
	}
	return &funcCall{fn: t.Func}
}

// overridden returns the call that runs fn in place of h, a generated tool's. Its
// result loses the fields that h's would.
func overridden(h Handler, fn Func, args []byte) Handler {
	call := &funcCall{fn: fn, args: args}
	if narrowing, ok := h.(interface{ ResultTypes() *wire.Types }); ok {
		call.types = narrowing.ResultTypes()
	}
	return call
}

// injectedSecrets returns the text of each secret that h has had injected.
func injectedSecrets(h Handler) []string {
	if holder, ok := h.(interface{ Secrets() []string }); ok {
		return holder.Secrets()
	}
	return nil
}

// An encoded is a tool's result, before it is cut to size. It has both content and
// media if an any within it held a [Media].
type encoded struct {
	wire.Output
	Media []Media
}

// encodeResult returns the result of h, which has run. If that is an iterator, it
// is read here, for up to maxBytes, and its error is a [*wire.SourceError].
func encodeResult(ctx context.Context, h Handler, maxBytes int) (encoded, error) {
	out, err := wire.EncodeWithin(ctx, h, maxBytes)
	if err != nil {
		return encoded{}, err
	}
	result := encoded{Output: out}
	if source, ok := h.(interface{ Media() []Media }); ok {
		result.Media = source.Media()
	}
	for _, attached := range out.Attached {
		result.Media = append(result.Media, attached.(Media))
	}
	return result, nil
}

var _ = wire.Register[Media](wire.TypeWriter(attachMedia))

// attachMedia sends a Media that stands inside an any as an attachment, and leaves
// a mention of it in the JSON.
func attachMedia(w *wire.Writer, m *Media) {
	w.Attach(*m)
	w.BeginObject()
	wire.WriteString(w.Key("attached"), &m.MIMEType)
	if m.Name != "" {
		wire.WriteString(w.Key("name"), &m.Name)
	}
	if m.Caption != "" {
		wire.WriteString(w.Key("caption"), &m.Caption)
	}
	w.EndObject()
}

// A funcCall is a call of a [Func], in the shape of a [Handler].
type funcCall struct {
	fn     Func
	args   []byte
	result any
	types  *wire.Types // nil unless it overrides a tool that narrows its result
}

func (c *funcCall) Read(r *wire.Reader) { wire.ReadRaw(r, &c.args) }

func (c *funcCall) Run(ctx context.Context) (err error) {
	c.result, err = c.fn(ctx, c.args)
	return err
}

func (c *funcCall) Write(w *wire.Writer) {
	switch result := c.result.(type) {
	case nil, Media, *Media, []Media:
	case string:
		w.Text(result)
	default:
		if c.types != nil {
			w.Prefer(c.types)
		}
		w.Result(result)
	}
}

func (c *funcCall) Media() []Media {
	switch result := c.result.(type) {
	case Media:
		return []Media{result}
	case *Media:
		if result != nil {
			return []Media{*result}
		}
	case []Media:
		return result
	}
	return nil
}
