package runtime

import (
	"context"

	"github.com/toolgen/toolgen/runtime/wire"
)

func newHandler(t *Tool) Handler {
	if t.New != nil {
		return t.New()
	}
	return &funcCall{fn: t.Func}
}
func overridden(h Handler, fn Func, args []byte) Handler { return &funcCall{fn: fn, args: args} }
func injectedSecrets(h Handler) []string {
	if holder, ok := h.(interface{ Secrets() []string }); ok {
		return holder.Secrets()
	}
	return nil
}

type encoded struct {
	wire.Output
	Media   []Media
	Partial bool
}

func encodeResult(ctx context.Context, h Handler, maxBytes int) (encoded, error) {
	out, err := wire.Encode(h)
	result := encoded{Output: out}
	if source, ok := h.(interface{ Media() []Media }); ok {
		result.Media = source.Media()
	}
	return result, err
}
