// Package shared holds blank declarations that several tool packages use.
package shared

import (
	"database/sql"
	"io/fs"
	"log/slog"
)

//tool:error
var _ = fs.ErrNotExist

//tool:error
var _ = sql.ErrNoRows

// How serious a log record is.
//
//tool:schema {"type":"string","enum":["DEBUG","INFO","WARN","ERROR"]}
type _ = slog.Level
