// Mcpserver is an MCP server that keeps notes for each of its users.
//
// It speaks over standard input and output, for a client that starts it:
//
//	mcpserver
//
// With -http it listens on loopback, and a bearer token says who is calling:
//
//	NOTES_TOKENS=ada=$(openssl rand -hex 16) mcpserver -http
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/toolgen/toolgen/runtime/toolmcp"
)

var (
	useHTTP = flag.Bool("http", false, "serve streamable HTTP instead of stdio, to the users in $NOTES_TOKENS")
	addr    = flag.String("addr", "127.0.0.1:8080", "the `address` to listen on with -http")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	server := mcp.NewServer(&mcp.Implementation{Name: "notes", Version: "1.0.0"}, nil)
	if err := toolmcp.Add(server, Tools(new(Notebook)), nil); err != nil {
		return err
	}
	if !*useHTTP {
		// Whoever starts the process is its only user.
		return server.Run(withUser(context.Background(), "local"), &mcp.StdioTransport{})
	}

	verify, err := staticTokens(os.Getenv("NOTES_TOKENS"))
	if err != nil {
		return fmt.Errorf("NOTES_TOKENS: %w", err)
	}
	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		return err
	}
	log.Printf("listening on http://%s", listener.Addr())
	httpServer := &http.Server{Handler: handler(server, verify), ReadHeaderTimeout: 10 * time.Second}
	return httpServer.Serve(listener)
}

// handler serves every revision of the protocol. Clients of 2026-07-28 and later
// have no session; earlier ones need a session to be asked for an approval.
func handler(server *mcp.Server, verify auth.TokenVerifier) http.Handler {
	getServer := func(*http.Request) *mcp.Server { return server }
	stateless := mcp.NewStreamableHTTPHandler(getServer, &mcp.StreamableHTTPOptions{
		Stateless: true,
		// With no session, a client cancels a call by hanging up.
		PropagateRequestCancellation: true,
	})
	stateful := mcp.NewStreamableHTTPHandler(getServer, &mcp.StreamableHTTPOptions{SessionTimeout: time.Hour})
	byRevision := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") >= "2026-07-28" {
			stateless.ServeHTTP(w, r)
		} else {
			stateful.ServeHTTP(w, r)
		}
	})
	requireToken := auth.RequireBearerToken(verify, &auth.RequireBearerTokenOptions{AllowMissingExpiration: true})
	return http.NewCrossOriginProtection().Handler(requireToken(byRevision))
}
