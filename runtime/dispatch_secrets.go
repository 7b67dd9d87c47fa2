package runtime

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolgen/toolgen/internal/scrub"
	"github.com/toolgen/toolgen/runtime/wire"
)

// This file keeps secrets out of what the host records: logs, events and traces.
//
// A value that a schema marks is masked where it stands. Only free text, which the
// tool wrote, is searched for secrets as well. If the arguments were searched too,
// the model could blank any of them by sending it again as a secret.

// notShown stands for a payload whose secrets cannot be told from the rest.
const notShown = "[not shown, as it may hold a secret]"

// allSecrets returns the text of the secret arguments, whether or not the call has
// come far enough to read them, and of the injected ones.
func (a *attempt) allSecrets() []string {
	if a.secrets == nil && a.readable() && a.tool.takesSecret {
		a.canonical()
	}
	if a.injected == nil {
		return a.secrets
	}
	return slices.Concat(a.secrets, a.injected)
}

// redactedArgs returns the validated arguments without their secrets. Of invalid
// ones it returns the start, if the tool takes no secret.
func (a *attempt) redactedArgs() string {
	if a.tool == nil || a.tool.parse() != nil {
		return notShown
	}
	args := a.canonical()
	if args == nil && !a.tool.takesSecret {
		return validText(brief(string(a.Args)))
	}
	if args == nil {
		return notShown
	}
	if redacted, ok := wire.Redact(a.tool.input.Schema, args); ok {
		return string(redacted)
	}
	return notShown
}

// redactedResult returns what the model reads of r, without its secrets.
func (a *attempt) redactedResult(r *Result) string {
	switch {
	case r.Err != nil && r.Err == a.result.Err: // it has been scrubbed for the model
		return r.Content
	case a.secretResult:
		return notShown
	}
	content := r.Content
	isToolsValue := r.Err == nil && r.Value != "" && a.hostResult == ""
	if isToolsValue && a.tool != nil && a.tool.outputSchema() != nil {
		value := r.Value
		if r.IsText {
			value = quote(value)
		}
		redacted, ok := wire.Redact(a.tool.outputSchema(), []byte(value))
		if !ok {
			return notShown
		}
		if string(redacted) != value {
			content = string(redacted)
		}
	}
	return scrubResult(content, a.allSecrets())
}

// scrubResult takes the secrets out of a result: out of its tokens if it is
// JSON, and else out of all of it.
func scrubResult(content string, secrets []string) string {
	if len(secrets) == 0 {
		return content
	}
	asText := scrub.Text(content, secrets)
	if asText == content { // as for most results
		return content
	}
	text := jsontext.Value(content)
	isContainer := text.Kind() == '{' || text.Kind() == '['
	if !isContainer || !text.IsValid() {
		return asText
	}

	var out []byte
	copied := 0
	for token, isKey := range scalarTokens(text) {
		value := []byte(text[token.start:token.end])
		if value[0] == '"' {
			value, _ = jsontext.AppendUnquote(nil, value) // it is valid
		}
		const shortKey = 6 // bytes; such a key is the tool's own word, which a secret only happens to be
		if isKey && len(value) < shortKey {
			continue
		}
		if clean := scrub.Text(string(value), secrets); clean != string(value) {
			out = append(out, text[copied:token.start]...)
			out = appendQuoted(out, clean)
			copied = token.end
		}
	}
	return string(append(out, text[copied:]...))
}

// scrubbed returns err, or an error that wraps it and has its text without the secrets.
func scrubbed(err error, secrets []string) error {
	if len(secrets) == 0 {
		return err
	}
	text := fmt.Sprint(err) // survives an Error method that panics
	if clean := scrub.Text(text, secrets); clean != text {
		return &scrubbedError{clean, err}
	}
	return err
}

type scrubbedError struct {
	text string
	err  error
}

func (e *scrubbedError) Error() string { return e.text }
func (e *scrubbedError) Unwrap() error { return e.err }
