package runtime

import (
	"context"

	"github.com/toolgen/toolgen/runtime/wire"
)

// UpgradeToolgenIfUndefinedV1 is for generated code, which refers to it so as to
// fail to compile, with the remedy, against a runtime that is too old.
const UpgradeToolgenIfUndefinedV1 = true

// A Func is the body of a hand-made tool. Its arguments have been checked and
// repaired, and hold their defaults.
//
// A result that is a string is sent as it is, a [Media] or a []Media as media,
// nil as a fixed text, and any other as JSON.
type Func func(ctx context.Context, args []byte) (result any, err error)

// A Handler is one call of a generated tool, and holds its arguments and result.
// Where the tool has use for them, it also has these methods:
//
//	Inject(context.Context) error
//	NeedsApproval(context.Context) bool
//	Media() []Media
type Handler interface {
	Read(*wire.Reader)
	Run(context.Context) error
	Write(*wire.Writer)
}

// A funcCall is a call of a [Func], in the shape of a [Handler].
type funcCall struct {
	fn     Func
	args   []byte
	result any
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
		w.Any(result)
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
