// Package db stands for code that the reader of the manual cannot edit.
package db

import (
	"context"

	"github.com/jackc/pgx/v5/pgtype"
)

type Author struct {
	ID           int64
	TeamID       int64
	Name         string
	Bio          pgtype.Text
	PasswordHash string
	Books        []Book
}

type Book struct{ Title, Draft string }

type UpdateAuthorParams struct {
	ID     int64
	TeamID int64
	Bio    pgtype.Text
}

type Queries struct{}

func (*Queries) GetAuthor(ctx context.Context, id int64) (Author, error) {
	return Author{ID: id, Name: "Ada", PasswordHash: "x", Books: []Book{{Title: "Notes", Draft: "x"}}}, nil
}

func (*Queries) UpdateAuthor(ctx context.Context, arg UpdateAuthorParams) error { return nil }
