package main

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"net/url"

	_ "modernc.org/sqlite"
)

//go:embed schema.sql
var schema string

// openDB opens the SQLite database at path, and creates what it lacks.
func openDB(path string) (*sql.DB, error) {
	// The timeout makes a writer wait for another, in this process or not.
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(path)+"?_pragma=busy_timeout(5000)")
	if err != nil {
		return nil, err
	}
	if _, err := db.Exec(schema); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// query returns a T for each row, scanned into its columns.
func query[T any](ctx context.Context, db *sql.DB, columns func(*T) []any, statement string, args ...any) ([]T, error) {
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
