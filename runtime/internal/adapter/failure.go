package adapter

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/scrub"
	"github.com/toolgen/toolgen/runtime"
)

// A Failure is an SDK's error, with what is known of the exchange behind it.
// It is [runtime.ErrContextFull] if the provider found the request too long, and
// its text holds none of the request's credentials.
type Failure struct {
	Err     error
	Status  int           // of the response, or zero; 200 for an error within a stream
	Body    string        // what the provider said, as JSON or as text
	Request *http.Request // may be nil
}

func (f *Failure) Error() string {
	text := scrub.Text(f.Err.Error(), f.credentials())
	if f.tooLong() {
		return runtime.ErrContextFull.Error() + ": " + text
	}
	return text
}

// Unwrap returns the SDK's error.
func (f *Failure) Unwrap() error { return f.Err }

// Is lets [errors.Is] find [runtime.ErrContextFull].
func (f *Failure) Is(target error) bool { return target == runtime.ErrContextFull && f.tooLong() }

var errorCode = newPattern(`^([A-Za-z_]{1,40}|\d{3})$`)

// Kind returns one of a few words for the failure, to count it by: its HTTP
// status, or within a stream the provider's code. It is "" if there is neither.
func (f *Failure) Kind() string {
	if f.Status >= http.StatusBadRequest {
		return strconv.Itoa(f.Status)
	}
	report, _ := ParseObject([]byte(f.Body))
	if inner := report.Object("error"); inner != nil {
		report = inner
	}
	for _, key := range []string{"code", "type"} {
		if code := strings.Trim(string(report.Get(key)), `"`); errorCode.matches(code) {
			return code
		}
	}
	return ""
}

// tooLongPattern matches the ways in which servers say that a request is too
// long. Few have a code for it, and a gateway passes on another's words.
var tooLongPattern = AnyOf(
	`context_?(length|window)_?exceeded`,                                      // OpenAI, LiteLLM
	`exceed_context_size`,                                                     // llama.cpp
	`(prompt|input) (is )?too long`,                                           // Anthropic, Bedrock, Ollama
	`request_too_large|too much media|too many images`,                        // Anthropic
	`exceeds the maximum number of (input )?tokens`,                           // Gemini
	`input token count is \d+ but`,                                            // Vertex AI
	`payload size exceeds`,                                                    // Gemini
	`maximum (context|prompt|model|allowed input) length`,                     // vLLM, Mistral, OpenRouter, xAI
	`(exceed|longer than|greater than).{0,40}context (len|size|window|limit)`, // Together, LM Studio
	`context (length|size|window) (has been )?exceed`,                         // llama.cpp, MiniMax
	`context (the )?overflow`,                                                 // LM Studio
	`reduce the length of the messages`,                                       // Groq
	`exceeded model token limit`,                                              // Moonshot
	`prompt token count of \d+ exceeds`,                                       // GitHub Copilot
	`range of input length should be`,                                         // DashScope
	"`max_new_tokens` must be <=",                                             // Text Generation Inference
	`too many total text bytes|exceed customer model maximum`,                 // Bedrock
	`(prompt|input) (length \S+ tokens\) )?exceeds (the )?max`,                // Z.ai, SGLang
	`input tokens exceed`,                                                     // OpenAI
	`'(input|messages)': array too long`,                                      // OpenAI
	`\.(content|text|output)': string too long`,                               // OpenAI
)

func (f *Failure) tooLong() bool {
	if f.Status == http.StatusRequestEntityTooLarge {
		return true
	}
	return f.aboutContent() && tooLongPattern.matches(f.explanation())
}

// mediaPattern matches the ways in which servers refuse an image or a file.
var mediaPattern = AnyOf(
	`image|pdf|documents?\b|audio|video|\bmedia|mime|multi-?modal|\bvision|(\b|_)file`,
	`content\[\]\.type|should be 'Input text'`, // llama.cpp, for a part that is not text
	`content must be a string`,                 // Groq, likewise
	`contains an invalid argument`,             // Gemini, for a file that it cannot open
)

// turnPattern matches the ways in which servers refuse something in a saved turn.
var turnPattern = AnyOf(
	`\b(messages|input|contents)(\.|\[)\d`,             // any that names a place in the history
	"thinking`? block|prefix_mismatch|message prefill", // Anthropic
	`encrypted.content`,                                // OpenAI and Anthropic
	`\bitem (with id )?'|duplicate item`,               // OpenAI
	`text content blocks must`,                         // Anthropic
	`thought.?signature|must have a text parameter`,    // Gemini
	`tool.call.ids?\b`,                                 // Mistral, and its templates
	`extra_forbidden|reasoning input`,                  // Mistral
)

// Blames reports whether err is a provider's refusal, in words that cause matches.
// A local server may refuse with the status 500, and any server within a stream.
func Blames(err error, cause Pattern) bool {
	f, ok := errors.AsType[*Failure](err)
	refused := ok && http.StatusOK <= f.Status && f.Status <= http.StatusInternalServerError
	return refused && f.aboutContent() && !f.tooLong() && cause.matches(f.explanation())
}

var callerKind = newPattern(`^(401|403|429)$|^rate_limit`)

// aboutContent is false for a refusal of the caller rather than of the request.
// A rate limit, for one, may well speak of too many tokens.
func (f *Failure) aboutContent() bool {
	return !callerKind.matches(f.Kind())
}

var explainingKeys = []string{"error", "code", "type", "param", "message", "detail", "msg", "metadata", "raw"}

// explanation returns the provider's own words and codes. The rest of the body is
// left out, as it may quote the conversation.
func (f *Failure) explanation() string {
	var body any
	if json.Unmarshal([]byte(f.Body), &body) != nil {
		return f.Body
	}
	var words []string
	var visit func(any)
	visit = func(value any) {
		switch value := value.(type) {
		case string:
			words = append(words, value)
		case []any:
			for _, element := range value {
				visit(element)
			}
		case map[string]any:
			for _, key := range explainingKeys {
				visit(value[key])
			}
		}
	}
	visit(body)
	return strings.Join(words, "\n")
}

// credentialName matches the headers and query parameters that hold a credential.
var credentialName = newPattern(`(?i)authorization|key$|token$|secret$|signature$|^sig$|^code$`)

// credentials returns those of the request. Some servers quote a key that they
// refuse, and the error of a failed connection quotes the URL.
func (f *Failure) credentials() []string {
	var found []string
	add := func(fields map[string][]string) {
		for name, values := range fields {
			if !credentialName.matches(name) {
				continue
			}
			for _, value := range values {
				found = append(found, strings.TrimPrefix(value, "Bearer "))
			}
		}
	}
	if f.Request != nil {
		add(f.Request.Header)
		add(f.Request.URL.Query())
	}
	if failed, ok := errors.AsType[*url.Error](f.Err); ok {
		_, query, _ := strings.Cut(failed.URL, "?")
		values, _ := url.ParseQuery(query) // it returns all that it can read
		add(values)
	}
	return found
}
