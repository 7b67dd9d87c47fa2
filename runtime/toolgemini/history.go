package toolgemini

import (
	"encoding/json"
	"fmt"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// foreignSignature is the value that Gemini takes in place of a thought
// signature on a call that it did not make.
const foreignSignature = "skip_thought_signature_validator"

// maxComplaint is how many characters of a complaint go back to the model. It quotes
// the whole of the call that it is about.
const maxComplaint = 1000

// A savedTurn is what a conversation keeps of a turn.
type savedTurn struct {
	parts     []adapter.Object
	token     string // continues the turn, if it is unfinished; in base64
	complaint string // why the API could not read a call
}

func (s savedTurn) encode() []byte {
	var o adapter.Object
	o.Extend("parts", adapter.Encoded(s.parts)...)
	if s.token != "" {
		o.SetText("continuationToken", s.token)
	}
	if s.complaint != "" {
		o.SetText("finishMessage", s.complaint)
	}
	return adapter.Compact(o.JSON())
}

func decodeTurn(native []byte) (savedTurn, error) {
	o, err := adapter.ParseObject(native)
	if err != nil {
		return savedTurn{}, adapter.Damaged(err)
	}
	return savedTurn{o.Objects("parts"), o.Text("continuationToken"), o.Text("finishMessage")}, nil
}

// A history builds a request's "contents".
type history struct {
	contents       []content
	ids            adapter.CallIDs
	omitForeignIDs bool // Vertex AI has refused an ID that it did not make

	// Of the latest step, if it is a model's turn:
	token, complaint string
	hasID            []bool // for each call
}

type content struct {
	role  string
	parts []adapter.Object
}

// JSON returns the contents. If they end in a turn that the model has yet to
// finish, that is left out, as its token stands for it.
func (h *history) JSON() json.RawMessage {
	contents := h.contents
	if h.token != "" && h.endsWithModel() {
		contents = contents[:len(contents)-1]
	}
	objects := make([]adapter.Object, len(contents))
	for i, c := range contents {
		objects[i] = adapter.Texts("role", c.role).With("parts", adapter.Array(c.parts...))
	}
	return adapter.Array(objects...)
}

func (h *history) endsWithModel() bool {
	return len(h.contents) > 0 && h.contents[len(h.contents)-1].role == genai.RoleModel
}

func (h *history) add(step runtime.Message) error {
	var parts []adapter.Object
	switch step.Role {
	case runtime.RoleModel:
		return h.addTurn(step)
	case runtime.RoleTool:
		for i, answer := range step.Answers {
			parts = append(parts, h.responsePart(answer, i < len(h.hasID) && h.hasID[i]))
		}
	case runtime.RoleUser:
		parts = mediaParts(step.Media)
		if text := paragraphs(step.Text, h.complaint); !adapter.Blank(text) {
			parts = append(parts, adapter.Texts("text", text))
		}
		h.complaint = ""
	}
	h.contents = append(h.contents, content{genai.RoleUser, parts})
	h.token = ""
	return nil
}

func (h *history) addTurn(step runtime.Message) error {
	turn, err := h.turnOf(step)
	if err != nil {
		return err
	}
	h.token, h.complaint, h.hasID = turn.token, "", nil
	if turn.complaint != "" {
		h.complaint = fmt.Sprintf("The API said: %.*s", maxComplaint, turn.complaint)
	}
	for _, part := range turn.parts {
		if isCall(part) {
			h.hasID = append(h.hasID, part.Object("functionCall").Text("id") != "")
		}
	}
	switch {
	case h.endsWithModel(): // this is the rest of a continued turn
		last := &h.contents[len(h.contents)-1]
		last.parts = append(last.parts, turn.parts...)
	case len(turn.parts) > 0:
		h.contents = append(h.contents, content{genai.RoleModel, turn.parts})
	}
	return nil
}

func (h *history) turnOf(step runtime.Message) (savedTurn, error) {
	native := step.NativeFor(provider)
	if native == nil {
		return savedTurn{parts: h.foreignParts(step)}, nil
	}
	turn, err := decodeTurn(native)
	if err != nil {
		return turn, err
	}
	// Gemini may leave out a call's ID and its arguments, and is then sent none.
	return turn, adapter.Patch(step, turn.parts, isCall, func(part *adapter.Object, call runtime.Call) {
		function := part.Object("functionCall")
		function.SetText("name", call.Name)
		if own := function.Text("id"); own != "" {
			function.SetText("id", h.ids.Restore(call, own))
		}
		if function.Get("args") != nil {
			function.Set("args", call.Args)
		}
		part.Set("functionCall", function.JSON())
	})
}

// foreignParts rebuilds another provider's turn.
func (h *history) foreignParts(step runtime.Message) (parts []adapter.Object) {
	if step.Text != "" {
		parts = append(parts, adapter.Texts("text", step.Text))
	}
	for i, call := range step.Calls {
		function := adapter.Texts("id", call.ID, "name", call.Name).With("args", call.Args)
		if h.omitForeignIDs {
			function.Delete("id")
		}
		part := adapter.Holding("functionCall", function)
		if i == 0 {
			part.SetText("thoughtSignature", foreignSignature)
		}
		parts = append(parts, part)
	}
	return parts
}

func isCall(part adapter.Object) bool { return part.Get("functionCall") != nil }

// responsePart sends the result as a string: in an object, Gemini would read a
// "$ref" key as a reference to media.
func (h *history) responsePart(answer runtime.Answer, withID bool) adapter.Object {
	key := "output"
	if answer.IsError {
		key = "error"
	}
	response := adapter.Texts("id", h.ids.ForAnswer(answer), "name", answer.Name)
	if !withID {
		response.Delete("id")
	}
	response.Set("response", adapter.Texts(key, answer.Content).JSON())
	response.Extend("parts", adapter.Encoded(mediaParts(answer.Media))...)
	return adapter.Holding("functionResponse", response)
}

func mediaParts(media []runtime.Media) (parts []adapter.Object) {
	for _, m := range media {
		data := adapter.Texts("mimeType", m.MIMEType).With("data", adapter.Base64("", m))
		parts = append(parts, adapter.Holding("inlineData", data))
	}
	return parts
}
