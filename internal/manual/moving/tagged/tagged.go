// Package tagged is the example of struct tags in docs/moving-in.md.
package tagged

type Comment struct {
	Issue int    `json:"issue" jsonschema:"The number of the issue." validate:"min=1"`
	Body  string `json:"body" jsonschema:"The text, in Markdown." validate:"max=2000"`
}

// AddComment posts a comment under one issue.
//
//tool:write
func AddComment(c Comment) error { return nil }
