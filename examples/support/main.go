// Support is a shop's support agent in a terminal or over HTTP, on SQLite or PostgreSQL.
// With no flags it needs no key, and runs on a script in place of a model.
package main

import (
	"bufio"
	"context"
	"database/sql"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
)

type config struct {
	provider, model, url  string
	dir, customer, thread string
	serve                 bool
	addr                  string
	postgres              string // the database's URL, or "" for SQLite
}

func main() {
	var cfg config
	flags := flag.NewFlagSet("support", flag.ExitOnError)
	flags.StringVar(&cfg.provider, "provider", "scripted", providers)
	flags.StringVar(&cfg.model, "model", "", "the model's `name`; each hosted provider has a default")
	flags.StringVar(&cfg.url, "url", ollamaURL, "where the local server has its Chat Completions API")
	flags.StringVar(&cfg.dir, "dir", "support-data", "the `folder` for the database and the audit log")
	flags.StringVar(&cfg.customer, "customer", "ada", "who is signed in: ada or grace")
	flags.StringVar(&cfg.thread, "thread", "default", "the `name` of the conversation to start or go on with")
	flags.BoolVar(&cfg.serve, "serve", false, "serve a chat page and its API, in place of the terminal")
	flags.StringVar(&cfg.addr, "addr", "127.0.0.1:8080", "the `address` that -serve listens on")
	flags.Parse(os.Args[1:])
	// The URL holds a password, which a flag would show to every user of the machine.
	cfg.postgres = os.Getenv("SUPPORT_POSTGRES")
	if err := run(context.Background(), cfg, os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "support:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, cfg config, in io.Reader, out io.Writer) error {
	model, err := newModel(ctx, cfg)
	if err != nil {
		return err
	}
	if cfg.provider == "scripted" {
		fmt.Fprintln(out, scriptedHelp)
	}

	// Conversations and the audit log hold customers' data, so both are private.
	if err := os.MkdirAll(cfg.dir, 0o700); err != nil {
		return err
	}
	audit, err := os.OpenFile(filepath.Join(cfg.dir, "audit.jsonl"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer audit.Close()
	db, err := openDB(ctx, cfg)
	if err != nil {
		return err
	}
	defer db.Close()

	// A real host takes the customer from its session, never from the chat.
	customer := Customer(cfg.customer)
	if cfg.serve {
		s := &server{db: db, model: model, audit: audit, customer: func(*http.Request) Customer { return customer }}
		return listen(ctx, cfg.addr, s.routes(), out)
	}
	t := thread{db, customer, cfg.thread}
	ctx = signIn(ctx, t.customer)
	conversation, err := t.load(ctx)
	if err != nil {
		return err
	}
	return terminal{bufio.NewScanner(in), out}.chat(ctx, newLoop(model, t, audit), conversation)
}

func openDB(ctx context.Context, cfg config) (*sql.DB, error) {
	if cfg.postgres != "" {
		return openPostgres(ctx, cfg.postgres)
	}
	return openSQLite(ctx, filepath.Join(cfg.dir, "shop.db"))
}
