// Package shared holds blank declarations that several tool packages use.
package shared

import "io/fs"

//tool:error
var _ = fs.ErrNotExist
