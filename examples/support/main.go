// Support is a shop's support agent in a terminal, on a SQLite database. With no
// flags it needs no key, and runs on a script in place of a model.
package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

type config struct {
	provider, model, url  string
	dir, customer, thread string
}

func main() {
	var cfg config
	flag.StringVar(&cfg.provider, "provider", "scripted", providers)
	flag.StringVar(&cfg.model, "model", "", "the model's `name`; each hosted provider has a default")
	flag.StringVar(&cfg.url, "url", "http://localhost:11434/v1", "where the local server has its Chat Completions API")
	flag.StringVar(&cfg.dir, "dir", "support-data", "the `folder` for the database and the audit log")
	flag.StringVar(&cfg.customer, "customer", "ada", "who is signed in: ada or grace")
	flag.StringVar(&cfg.thread, "thread", "default", "the `name` of the conversation to start or go on with")
	flag.Parse()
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
	db, err := openDB(filepath.Join(cfg.dir, "shop.db"))
	if err != nil {
		return err
	}
	defer db.Close()

	// A real host takes the customer from its session, never from the chat.
	t := thread{db, Customer(cfg.customer), cfg.thread}
	ctx = signIn(ctx, t.customer)
	conversation, err := t.load(ctx)
	if err != nil {
		return err
	}
	return terminal{bufio.NewScanner(in), out}.chat(ctx, newLoop(model, t, audit), conversation)
}
