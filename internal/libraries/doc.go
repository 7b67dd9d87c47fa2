// Package libraries tests toolgen against the real libraries whose types it knows,
// with each library's own JSON or validator as the oracle.
//
// It is a module of its own, outside the workspace, so that none of them reaches
// the go.mod of a user or of another module here. Run it with
//
//	GOWORK=off go -C internal/libraries test ./...
package libraries
