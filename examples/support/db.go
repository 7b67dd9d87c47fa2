package main

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"net/url"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"
)

//go:embed schema.sql
var schema string

// openSQLite opens the database at path, and creates what it lacks.
func openSQLite(ctx context.Context, path string) (*sql.DB, error) {
	// The timeout makes a writer wait for another, in this process or not.
	return open(ctx, "sqlite", "file:"+url.PathEscape(path)+"?_pragma=busy_timeout(5000)", schema)
}

// openPostgres connects to the database at url, and creates what it lacks.
func openPostgres(ctx context.Context, url string) (*sql.DB, error) {
	// Without the lock, two processes that start together would both create the tables.
	return open(ctx, "pgx", url, "SELECT pg_advisory_xact_lock(hashtext('support schema'));"+schema)
}

func open(ctx context.Context, driver, source, setup string) (*sql.DB, error) {
	db, err := sql.Open(driver, source)
	if err != nil {
		return nil, err
	}
	// A run holds a connection only for a statement or a refund, so a few serve many.
	db.SetMaxOpenConns(10)
	db.SetMaxIdleConns(10)
	if _, err := db.ExecContext(ctx, setup); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// A querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, statement string, args ...any) (*sql.Rows, error)
	ExecContext(ctx context.Context, statement string, args ...any) (sql.Result, error)
}

// insertOnce runs an INSERT, and reports false if a row with that key is there already.
func insertOnce(ctx context.Context, db querier, statement string, args ...any) (bool, error) {
	result, err := db.ExecContext(ctx, statement+" ON CONFLICT DO NOTHING", args...)
	if err != nil {
		return false, err
	}
	inserted, err := result.RowsAffected()
	return inserted > 0, err
}

// query returns a T for each row, scanned into its columns.
func query[T any](ctx context.Context, db querier, columns func(*T) []any, statement string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, statement, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var v T
		if err := rows.Scan(columns(&v)...); err != nil {
			return nil, err
		}
		all = append(all, v)
	}
	return all, rows.Err()
}
