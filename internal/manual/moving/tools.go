package moving

//go:generate go tool toolgen

import "context"

// Service is what the tools do. Pass an implementation of it to Tools, which
// toolgen generates.
type Service interface {
	// Lists the issues of one repository, newest first.
	//
	//tool:read
	ListIssues(ctx context.Context, args ListIssuesArgs) (string, error)
}

// ListIssuesArgs are the arguments of ListIssues.
type ListIssuesArgs struct {
	// Where the repository is.
	//tool:format uri
	RepoURL string `json:"repo_url"`
	// Which issues to list.
	State ListIssuesState `json:"state,omitempty"`

	// TODO: "pattern": "^(?!wip)" is not a pattern that Go reads, so it is not
	// checked.

	// A label that they must have.
	Label *string `json:"label,omitempty"`
	// The most to return.
	//tool:maximum 100
	//tool:default 30
	Limit int `json:"limit"`
}

//tool:enum
type ListIssuesState string

const (
	ListIssuesStateOpen   ListIssuesState = "open"
	ListIssuesStateClosed ListIssuesState = "closed"
)
