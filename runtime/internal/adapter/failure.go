package adapter

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"regexp"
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

var errorCode = regexp.MustCompile(`^[A-Za-z_]{1,40}$`)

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
		if code := report.Text(key); errorCode.MatchString(code) {
			return code
		}
	}
	return ""
}

// tooLongPattern matches the ways in which servers say that a request is too
// long. Few have a code for it, and a gateway passes on another's words.
var tooLongPattern = regexp.MustCompile(`(?i)` + strings.Join([]string{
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
}, "|"))

func (f *Failure) tooLong() bool {
	if f.Status == http.StatusRequestEntityTooLarge {
		return true
	}
	return f.aboutContent() && tooLongPattern.MatchString(f.explanation())
}

var mediaPattern = regexp.MustCompile(`(?i)image|pdf|document|audio|video|\bmedia|mime|multi-?modal|(\b|_)file` +
	`|content\[\]\.type|should be 'Input text'`) // llama.cpp's words for a part that is not text

// blamesMedia reports whether the request seems to have been refused for an
// image or a file in it.
func (f *Failure) blamesMedia() bool {
	refused := http.StatusBadRequest <= f.Status && f.Status <= http.StatusInternalServerError
	return refused && f.aboutContent() && !f.tooLong() && mediaPattern.MatchString(f.explanation())
}

// aboutContent is false for a refusal of the caller rather than of the request.
// A rate limit, for one, may well speak of too many tokens.
func (f *Failure) aboutContent() bool {
	return f.Status != http.StatusUnauthorized && f.Status != http.StatusForbidden &&
		f.Status != http.StatusTooManyRequests
}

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
			for _, key := range []string{"error", "code", "type", "message", "detail", "msg", "metadata", "raw"} {
				visit(value[key])
			}
		}
	}
	visit(body)
	return strings.Join(words, "\n")
}

// credentialName matches the headers and query parameters that hold a credential.
var credentialName = regexp.MustCompile(`(?i)authorization|key$|token$|secret$|signature$|^sig$|^code$`)

// credentials returns those of the request. Some servers quote a key that they
// refuse, and the error of a failed connection quotes the URL.
func (f *Failure) credentials() []string {
	var found []string
	add := func(fields map[string][]string) {
		for name, values := range fields {
			if !credentialName.MatchString(name) {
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
